package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/internal/decodable"
	"github.com/quartet-operators/quartet/shared/internal/manifest"
)

// kind is one of the operator's kinds, with its schema.
type kind struct {
	component.Blueprint
	*manifest.Schema
	gvk schema.GroupVersionKind
}

// input is one of the operator's resources, as it stands in a user's file.
type input struct {
	*unstructured.Unstructured
	kind kind
}

func (i input) String() string { return i.GetKind() + " " + i.GetName() }

// placeIn gives a resource the namespace that the API server would, which drops that of a cluster-wide kind.
func (i input) placeIn(otherwise string) {
	if !i.kind.Namespaced {
		i.SetNamespace("")
		return
	}

	i.SetNamespace(cmp.Or(i.GetNamespace(), otherwise))
}

func (a *app) kinds() ([]kind, error) {
	var kinds []kind
	for _, blueprint := range a.Kinds {
		gvk, err := apiutil.GVKForObject(blueprint.NewResource(), a.scheme)
		if err != nil {
			return nil, err
		}

		schema, err := manifest.FindSchema(a.CRDs, gvk)
		if err != nil {
			return nil, err
		}

		kinds = append(kinds, kind{Blueprint: blueprint, Schema: schema, gvk: gvk})
	}

	return kinds, nil
}

func addFileFlag(command *cobra.Command) *[]string {
	files := command.Flags().StringArrayP("filename", "f", nil,
		"a YAML or JSON file, or - for standard input; may be repeated")
	cobra.CheckErr(command.MarkFlagRequired("filename"))

	return files
}

// read returns the operator's resources among the files' objects, and a reader of all those objects.
func (a *app) read(command *cobra.Command, files []string, namespace string) ([]input, manifest.Overlay, error) {
	overlay := manifest.Overlay{Scheme: a.scheme, Namespace: namespace}
	for _, file := range files {
		objects, err := readFile(command, file)
		if err != nil {
			return nil, overlay, fmt.Errorf("%s: %w", file, err)
		}

		overlay.Objects = append(overlay.Objects, objects...)
	}

	kinds, err := a.kinds()
	if err != nil {
		return nil, overlay, err
	}

	var inputs []input
	var wanted []string
	for _, kind := range kinds {
		wanted = append(wanted, fmt.Sprintf("kind %s with apiVersion %s", kind.gvk.Kind, kind.gvk.GroupVersion()))
		for _, object := range overlay.Objects {
			// Another operator's kind of the same name is not a slip of the pen.
			given := object.GroupVersionKind()
			if !strings.EqualFold(given.Kind, kind.gvk.Kind) || given.Group != "" && !strings.EqualFold(given.Group, kind.gvk.Group) {
				continue
			}

			if given != kind.gvk {
				return nil, overlay, fmt.Errorf("%s %s: write it as %s", given.Kind, object.GetName(), wanted[len(wanted)-1])
			}

			resource := input{Unstructured: object, kind: kind}
			if err := decodable.Check(a.scheme, object); err != nil {
				return nil, overlay, fmt.Errorf("%s is invalid:\n%w", resource, err)
			}

			resource.placeIn(namespace)
			inputs = append(inputs, resource)
		}
	}

	if len(inputs) == 0 {
		return nil, overlay, fmt.Errorf("%s: found no %s", strings.Join(files, ", "), strings.Join(wanted, ", nor "))
	}

	return inputs, overlay, nil
}

func readFile(command *cobra.Command, path string) ([]*unstructured.Unstructured, error) {
	if path == "-" {
		return manifest.Read(command.InOrStdin())
	}

	file, err := os.Open(path) //nolint:gosec // The user names the file.
	if err != nil {
		return nil, errors.Unwrap(err)
	}

	objects, err := manifest.Read(file)

	return objects, errors.Join(err, file.Close())
}

func warn(command *cobra.Command, resource input, warnings []string) {
	for _, warning := range warnings {
		command.PrintErrf("Warning: %s: %s\n", resource, warning)
	}
}
