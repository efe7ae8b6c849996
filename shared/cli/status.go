package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/progress"
)

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status [KIND/]NAME",
		Short: "Show which steps of a resource are done, what the others wait for, and what to do",
		Args:  cobra.ExactArgs(1),
	}

	command.RunE = a.loaded(func(ctx context.Context, command *cobra.Command, args []string) error {
		cluster, namespace, err := a.connect()
		if err != nil {
			return err
		}

		kinds, err := a.kinds()
		if err != nil {
			return err
		}

		name := args[0]
		if prefix, rest, found := strings.Cut(name, "/"); found {
			name = rest

			kinds = slices.DeleteFunc(kinds, func(k kind) bool { return !k.isCalled(prefix) })
			if len(kinds) == 0 {
				return fmt.Errorf("%s manages no kind called %q", a.Name, prefix)
			}
		}

		text, err := describeAll(ctx, cluster, kinds, client.ObjectKey{Namespace: namespace, Name: name})
		if err != nil {
			return err
		}
		if text == "" {
			return fmt.Errorf("found no %s in namespace %s; check the name, or pass --namespace", args[0], namespace)
		}

		_, err = fmt.Fprint(command.OutOrStdout(), text)

		return err
	})

	return command
}

// describeAll draws the resource of that name, of each kind that has one. That the user may not read a kind is an
// error only if no other kind has the resource.
func describeAll(ctx context.Context, cluster client.Reader, kinds []kind, key client.ObjectKey) (string, error) {
	var text strings.Builder
	var refusals []error

	for _, kind := range kinds {
		resource := kind.NewResource()

		err := cluster.Get(ctx, key, resource)
		if apierrors.IsForbidden(err) {
			refusals = append(refusals, err)
			continue
		}

		if apierrors.IsNotFound(err) {
			continue
		}

		if err != nil {
			return "", err
		}

		name := strings.TrimPrefix(client.ObjectKeyFromObject(resource).String(), "/")
		fmt.Fprintf(&text, "%s %s: %s\n", kind.gvk.Kind, name, headline(resource))
		drawTree(&text, kind.Tree(resource), "")
	}

	if text.Len() == 0 && len(refusals) > 0 {
		return "", fmt.Errorf("found no %s among the kinds that you may read: %w", key.Name, errors.Join(refusals...))
	}

	return text.String(), nil
}

func (k kind) isCalled(name string) bool {
	name, _, _ = strings.Cut(strings.ToLower(name), ".")
	return name == strings.ToLower(k.Names.Kind) || name == k.Names.Plural || slices.Contains(k.Names.ShortNames, name)
}

func headline(resource component.Resource) string {
	conditions := progress.Of(resource).Conditions
	words := []string{"not ready"}
	if meta.IsStatusConditionTrue(conditions, component.ConditionReady) {
		words = []string{"ready"}
	}

	if resource.GetDeletionTimestamp() != nil {
		words = append(words, "being deleted")
	}

	if meta.IsStatusConditionTrue(conditions, component.ConditionStalled) {
		words = append(words, "stalled")
	} else if meta.IsStatusConditionTrue(conditions, component.ConditionReconciling) {
		words = append(words, "reconciling")
	}

	if len(conditions) > 0 && conditions[0].ObservedGeneration < resource.GetGeneration() {
		words = append(words, "as of before the latest edit")
	}

	return strings.Join(words, ", ")
}

func drawTree(text *strings.Builder, branches []component.Branch, indent string) {
	for i, branch := range branches {
		joint := "├─ "
		below := "│  "
		if i == len(branches)-1 {
			joint = "└─ "
			below = "   "
		}

		text.WriteString(indent + joint + branch.Text + "\n")
		drawTree(text, branch.Branches, indent+below)
	}
}
