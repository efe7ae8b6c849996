package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
)

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status [KIND/]NAME",
		Short: "Show what is ready, what is waited for, and what to do",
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
			if kinds = slices.DeleteFunc(kinds, func(k kind) bool { return !k.isCalled(prefix) }); len(kinds) == 0 {
				return fmt.Errorf("%s manages no kind called %q", a.Name, prefix)
			}
		}
		var text strings.Builder
		for _, kind := range kinds {
			resource := kind.NewResource()
			if err := cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, resource); apierrors.IsNotFound(err) {
				continue
			} else if err != nil {
				return err
			}
			fmt.Fprintf(&text, "%s %s: %s\n", kind.gvk.Kind, strings.TrimPrefix(client.ObjectKeyFromObject(resource).String(), "/"), headline(resource))
			drawTree(&text, kind.Tree(resource), "")
		}
		if text.Len() == 0 {
			return fmt.Errorf("found no %s in namespace %s; check the name, or pass --namespace", args[0], namespace)
		}
		_, err = fmt.Fprint(command.OutOrStdout(), text.String())
		return err
	})
	return command
}

func (k kind) isCalled(name string) bool {
	name, _, _ = strings.Cut(strings.ToLower(name), ".")
	return name == strings.ToLower(k.Names.Kind) || name == k.Names.Plural || slices.Contains(k.Names.ShortNames, name)
}

func headline(resource component.Resource) string {
	conditions := resource.GetConditions()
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
		joint, below := "├─ ", "│  "
		if i == len(branches)-1 {
			joint, below = "└─ ", "   "
		}
		text.WriteString(indent + joint + branch.Text + "\n")
		drawTree(text, branch.Branches, indent+below)
	}
}
