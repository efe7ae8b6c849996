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

// placeIn sets the namespace as the API server would: none for a cluster-scoped kind, and otherwise the resource's
// own or the default.
func (i input) placeIn(defaultNamespace string) {
	if !i.kind.Namespaced {
		i.SetNamespace("")
		return
	}

	i.SetNamespace(cmp.Or(i.GetNamespace(), defaultNamespace))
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
		found, err := a.resourcesOf(kind, overlay.Objects, namespace)
		if err != nil {
			return nil, overlay, err
		}

		inputs = append(inputs, found...)
		wanted = append(wanted, kind.spelling())
	}

	if len(inputs) == 0 {
		return nil, overlay, fmt.Errorf("%s: found no %s", strings.Join(files, ", "), strings.Join(wanted, ", nor "))
	}

	return inputs, overlay, nil
}

// resourcesOf picks the objects of one kind. It fails on one that is meant to be of that kind, but is misspelt.
func (a *app) resourcesOf(kind kind, objects []*unstructured.Unstructured, namespace string) ([]input, error) {
	var inputs []input

	for _, object := range objects {
		given := object.GroupVersionKind()
		if !kind.isMeantBy(given) {
			continue
		}

		if given != kind.gvk {
			return nil, fmt.Errorf("%s %s: write it as %s", given.Kind, object.GetName(), kind.spelling())
		}

		resource := input{Unstructured: object, kind: kind}
		if err := decodable.Check(a.scheme, object); err != nil {
			return nil, fmt.Errorf("%s is invalid:\n%w", resource, err)
		}

		resource.placeIn(namespace)
		inputs = append(inputs, resource)
	}

	return inputs, nil
}

// isMeantBy ignores case, the version and a missing group. Another group means another operator's kind.
func (k kind) isMeantBy(given schema.GroupVersionKind) bool {
	isOurGroup := given.Group == "" || strings.EqualFold(given.Group, k.gvk.Group)

	return isOurGroup && strings.EqualFold(given.Kind, k.gvk.Kind)
}

func (k kind) spelling() string {
	return fmt.Sprintf("kind %s with apiVersion %s", k.gvk.Kind, k.gvk.GroupVersion())
}

func readFile(command *cobra.Command, path string) ([]*unstructured.Unstructured, error) {
	if path == "-" {
		return manifest.Read(command.InOrStdin())
	}

	file, err := os.Open(path) //nolint:gosec // The user names the file.
	if err != nil {
		// The caller names the file, so the path is left out.
		return nil, errors.Unwrap(err)
	}
	defer file.Close()

	return manifest.Read(file)
}

func warn(command *cobra.Command, resource input, warnings []string) {
	for _, warning := range warnings {
		command.PrintErrf("Warning: %s: %s\n", resource, warning)
	}
}
