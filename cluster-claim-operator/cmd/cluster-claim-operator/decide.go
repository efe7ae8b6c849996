package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"golang.org/x/term"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

func (p *program) decideCommand(verb string, phase claimv1.Phase) cli.Subcommand {
	var reason string
	var confirmed bool

	command := &cobra.Command{
		Use:   verb + " [cc/|cuc/]NAME",
		Args:  cobra.ExactArgs(1),
		Short: "Show what a claim would do, and " + verb + " it",
	}

	command.Flags().StringVar(&reason, "reason", "", "what to record with the decision")
	command.Flags().BoolVarP(&confirmed, "yes", "y", false, "do not ask, even at a terminal")

	return cli.Subcommand{Command: command, Run: func(ctx context.Context, api client.Client, namespace string, args []string) error {
		object, err := findClaim(ctx, api, namespace, args[0])
		if err != nil {
			return err
		}

		claim := seal.ClaimOf(object)
		out := command.OutOrStdout()
		summary, err := summarize(ctx, api, claim)
		_, _ = fmt.Fprint(out, summary)

		if err != nil {
			return err
		}

		input, is := command.InOrStdin().(*os.File)
		if is && !confirmed && term.IsTerminal(int(input.Fd())) { //nolint:gosec // A descriptor is small.
			_, _ = fmt.Fprintf(out, "Do you %s it? [y/N] ", verb)

			answer, _ := bufio.NewReader(input).ReadString('\n')
			if !strings.HasPrefix(strings.ToLower(answer), "y") {
				return errors.New("nothing has been decided")
			}
		}

		// The tests tie the decision to what has just been shown.
		patch := seal.Text([]foreignkind.Fields{
			{"op": "test", "path": "/metadata/uid", "value": claim.GetUID()},
			{"op": "test", "path": "/metadata/generation", "value": claim.GetGeneration()},
			{"op": "add", "path": "/status/phase", "value": phase},
			{"op": "add", "path": "/status/reason", "value": reason},
		})
		if err := api.Status().Patch(ctx, object, client.RawPatch(types.JSONPatchType, []byte(patch))); apierrors.IsInvalid(err) {
			return fmt.Errorf("the claim has changed since it was shown, or the reason is too long: %w", err)
		} else if err != nil {
			return err
		} else if claim.Status.Decision == nil && seal.Fulfilled(claim) == nil {
			return errors.New("the operator's admission webhooks have not seen this decision, so it does not count")
		}

		_, err = fmt.Fprintf(out, "%s is %s.\n", claim.GetName(), strings.ToLower(string(phase)))

		return err
	}}
}

func findClaim(ctx context.Context, api client.Client, namespace, given string) (found client.Object, _ error) {
	kind, name := path.Split(given)
	for short, object := range map[string]client.Object{
		"cc/":  &claimv1.ClusterClaim{},
		"cuc/": &claimv1.ClusterUpdateClaim{},
	} {
		if kind != "" && kind != short {
			continue
		}

		err := api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object)
		if client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		if err == nil && found != nil {
			return nil, fmt.Errorf("both kinds of claim have that name. Say cc/%s or cuc/%[1]s", name)
		}

		if err == nil {
			found = object
		}
	}

	if found == nil {
		return nil, fmt.Errorf("there is no claim %s in namespace %s", given, namespace)
	}

	return found, nil
}

// summarize needs no more rights than an approver has in one namespace.
func summarize(ctx context.Context, api client.Client, claim seal.Claim) (string, error) {
	request, _ := seal.Key(nil).Request(claim)

	var effects []string
	switch asked := claim.Spec.(type) {
	case claimv1.ClaimSpec:
		effects = claims.Effects(nil, clusterspec.Claimed(asked), false)
	case claimv1.UpdateSpec:
		m := &clusterv1.ClusterManager{}
		err := api.Get(ctx, client.ObjectKey{Namespace: claim.GetNamespace(), Name: asked.ClusterName}, m)
		if client.IgnoreNotFound(err) != nil {
			return "", err
		}

		effects = claims.Effects(m, clusterspec.Managed(m).Updated(asked), asked.UpdateSettings)
		if err != nil {
			effects = []string{"changes nothing, since its cluster does not exist"}
		}
	}

	// A requester's words must not be able to redraw the approver's terminal.
	printable := func(r rune) rune {
		if r != '\n' && !unicode.IsPrint(r) {
			return '?'
		}

		return r
	}

	return strings.Map(printable, fmt.Sprintf("%s, written by %s:\n  - %s\n", claim.GetName(), strings.Join(request.Authors, ", "), strings.Join(effects, "\n  - "))), nil
}
