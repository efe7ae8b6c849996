package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/internal/manifest"
)

const redacted = "(redacted)"

func (a *app) renderCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "render -f FILE",
		Short: "Validate a file and print the objects that the operator would create; needs no cluster",
		Args:  cobra.NoArgs,
	}

	files := addFileFlag(command)
	command.RunE = a.loaded(func(ctx context.Context, command *cobra.Command, _ []string) error {
		inputs, objects, err := a.read(command, *files, cmp.Or(a.overrides.Context.Namespace, metav1.NamespaceDefault))
		if err != nil {
			return err
		}

		// Nothing is printed unless everything renders, in case the output is piped on.
		var output bytes.Buffer
		for _, resource := range inputs {
			preview, err := a.render(ctx, resource, objects)
			if err != nil {
				return fmt.Errorf("%s is invalid:\n%w", resource, err)
			}

			warn(command, resource, preview.Warnings)

			for _, change := range preview.Changes {
				redactSecret(change.After, nil)

				document, err := yaml.Marshal(change.After.Object)
				if err != nil {
					return err
				}

				fmt.Fprintf(&output, "---\n%s", document)
			}
		}

		_, err = output.WriteTo(command.OutOrStdout())

		return err
	})

	return command
}

func (a *app) render(ctx context.Context, given input, objects manifest.Overlay) (component.Preview, error) {
	if err := given.kind.Admit(ctx, given.Unstructured); err != nil {
		return component.Preview{}, err
	}

	resource := given.kind.NewResource()
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(given.Object, resource); err != nil {
		return component.Preview{}, err
	}

	return given.kind.Render(ctx, a.scheme, objects, resource)
}

// redactSecret hides a Secret's values, marking those that differ from the earlier version's.
func redactSecret(object, earlier *unstructured.Unstructured) {
	if object == nil || object.GetKind() != "Secret" {
		return
	}

	for _, field := range []string{"data", "stringData"} {
		values, _ := object.Object[field].(map[string]any)
		for key, value := range values {
			values[key] = redacted

			if earlier == nil {
				continue
			}

			old, found, _ := unstructured.NestedFieldNoCopy(earlier.Object, field, key)
			if found && old != value {
				values[key] = "(redacted, changed)"
			}
		}
	}
}
