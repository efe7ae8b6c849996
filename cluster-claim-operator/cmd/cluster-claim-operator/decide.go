package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/shared/cli"
)

// decider is the command approve or reject.
type decider struct {
	command *cobra.Command
	verb    string
	phase   claimv1.Phase

	reason      string
	isConfirmed bool
}

func decideCommand(verb string, phase claimv1.Phase) cli.Subcommand {
	command := &cobra.Command{
		Use:   verb + " [cc/|cuc/]NAME",
		Short: "Show what a claim would do, and " + verb + " it",
		Args:  cobra.ExactArgs(1),
	}

	d := &decider{command: command, verb: verb, phase: phase}
	command.Flags().StringVar(&d.reason, "reason", "", "what to record with the decision")
	command.Flags().BoolVarP(&d.isConfirmed, "yes", "y", false, "do not ask, even at a terminal")

	return cli.Subcommand{Command: command, Run: d.run}
}

func (d *decider) run(ctx context.Context, api client.Client, namespace string, args []string) error {
	object, err := findClaim(ctx, api, namespace, args[0])
	if err != nil {
		return err
	}

	claim := seal.ClaimOf(object)
	out := d.command.OutOrStdout()

	summary, err := summarize(ctx, api, claim)
	if err != nil {
		return err
	}

	_, _ = fmt.Fprint(out, summary)

	if !d.confirm() {
		return errors.New("nothing has been decided")
	}

	if err := d.writeDecision(ctx, api, claim); err != nil {
		return err
	}

	_, err = fmt.Fprintf(out, "%s is %s.\n", claim.GetName(), strings.ToLower(string(d.phase)))

	return err
}

// confirm asks the user only at a terminal.
func (d *decider) confirm() bool {
	input := d.command.InOrStdin()
	if d.isConfirmed || !isTerminal(input) {
		return true
	}

	_, _ = fmt.Fprintf(d.command.OutOrStdout(), "Do you %s it? [y/N] ", d.verb)

	// If the answer cannot be read, it is no.
	answer, _ := bufio.NewReader(input).ReadString('\n')

	return strings.HasPrefix(strings.ToLower(answer), "y")
}

func isTerminal(input io.Reader) bool {
	file, isFile := input.(*os.File)

	return isFile && term.IsTerminal(int(file.Fd()))
}

func (d *decider) writeDecision(ctx context.Context, api client.Client, claim seal.Claim) error {
	// The two tests make the patch fail unless the claim is still the one that was shown.
	operations := asjson.Text([]map[string]any{
		{"op": "test", "path": "/metadata/uid", "value": claim.GetUID()},
		{"op": "test", "path": "/metadata/generation", "value": claim.GetGeneration()},
		{"op": "add", "path": "/status/phase", "value": d.phase},
		{"op": "add", "path": "/status/reason", "value": d.reason},
	})

	err := api.Status().Patch(ctx, claim.Object, client.RawPatch(types.JSONPatchType, []byte(operations)))
	if apierrors.IsInvalid(err) {
		return fmt.Errorf("the claim has changed since it was shown, or the reason is too long: %w", err)
	}

	if err != nil {
		return err
	}

	// The claim now holds the API server's reply, in which the webhook has added the decision.
	if claim.Status.Decision == nil && seal.RecordedApproval(claim) == nil {
		return errors.New("the operator's admission webhooks have not seen this decision, so it does not count")
	}

	return nil
}

// findClaim takes NAME, cc/NAME or cuc/NAME.
func findClaim(ctx context.Context, api client.Client, namespace, argument string) (client.Object, error) {
	prefix, name := path.Split(argument)

	kinds := []struct {
		prefix string
		object client.Object
	}{
		{prefix: "cc/", object: &claimv1.ClusterClaim{}},
		{prefix: "cuc/", object: &claimv1.ClusterUpdateClaim{}},
	}

	var found []client.Object

	for _, kind := range kinds {
		if prefix != "" && prefix != kind.prefix {
			continue
		}

		err := api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, kind.object)
		if apierrors.IsNotFound(err) {
			continue
		}

		if err != nil {
			return nil, err
		}

		found = append(found, kind.object)
	}

	if len(found) == 0 {
		return nil, fmt.Errorf("there is no claim %s in namespace %s", argument, namespace)
	}

	if len(found) > 1 {
		return nil, fmt.Errorf("both kinds of claim have that name. Say cc/%s or cuc/%[1]s", name)
	}

	return found[0], nil
}

// summarize says who wrote a claim and what it would do. It needs only the rights of an approver in one namespace.
func summarize(ctx context.Context, api client.Client, claim seal.Claim) (string, error) {
	effects, err := effectsOf(ctx, api, claim)
	if err != nil {
		return "", err
	}

	authors := strings.Join(seal.UnverifiedRequest(claim).Authors, ", ")
	summary := fmt.Sprintf("%s, written by %s:\n  - %s\n", claim.GetName(), authors, strings.Join(effects, "\n  - "))

	// A requester's text must not be able to redraw the approver's terminal.
	return strings.Map(replaceUnprintable, summary), nil
}

func effectsOf(ctx context.Context, api client.Client, claim seal.Claim) ([]string, error) {
	update, isUpdate := claim.Spec.(claimv1.UpdateSpec)
	if !isUpdate {
		return claims.CreationEffects(clusterspec.FromClaim(claim.Spec.(claimv1.ClaimSpec))), nil
	}

	cluster := &clusterv1.ClusterManager{}

	err := api.Get(ctx, client.ObjectKey{Namespace: claim.GetNamespace(), Name: update.ClusterName}, cluster)
	if apierrors.IsNotFound(err) {
		return []string{"changes nothing, since its cluster does not exist"}, nil
	}

	if err != nil {
		return nil, err
	}

	return claims.UpdateEffects(cluster, update), nil
}

func replaceUnprintable(r rune) rune {
	if r == '\n' || unicode.IsPrint(r) {
		return r
	}

	return '?'
}
