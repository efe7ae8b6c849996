package manifest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"
)

// Schema is one version of a custom resource, ready to run the API server's own checks.
type Schema struct {
	Names      apiextensionsv1.CustomResourceDefinitionNames
	Namespaced bool
	OpenAPI    *apiextensionsv1.JSONSchemaProps

	structure *structural.Structural
	validator validation.SchemaValidator
}

// FindSchema looks for a kind among the CRDs in the *.yaml files of a folder.
func FindSchema(crds fs.FS, gvk schema.GroupVersionKind) (*Schema, error) {
	files, err := fs.Glob(crds, "*.yaml")
	if err != nil {
		return nil, err
	}

	for _, file := range files {
		var crd apiextensionsv1.CustomResourceDefinition
		data, err := fs.ReadFile(crds, file)
		if err == nil {
			err = yaml.Unmarshal(data, &crd)
		}

		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", file, err)
		}

		if crd.Spec.Group == gvk.Group && crd.Spec.Names.Kind == gvk.Kind {
			return newSchema(&crd, gvk.Version)
		}
	}

	return nil, fmt.Errorf("there is no CRD for %s", gvk)
}

func newSchema(crd *apiextensionsv1.CustomResourceDefinition, version string) (*Schema, error) {
	external, err := apihelpers.GetSchemaForVersion(crd, version)
	if err != nil {
		return nil, err
	}

	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(external.OpenAPIV3Schema, &props, nil); err != nil {
		return nil, err
	}

	result := &Schema{
		Names:      crd.Spec.Names,
		Namespaced: crd.Spec.Scope == apiextensionsv1.NamespaceScoped,
		OpenAPI:    external.OpenAPIV3Schema,
	}

	result.structure, err = structural.NewStructural(&props)
	if err != nil {
		return nil, err
	}

	result.validator, _, err = validation.NewSchemaValidator(&props)

	return result, err
}

// Spec returns the structure of the resource's spec.
func (s *Schema) Spec() structural.Structural { return s.structure.Properties["spec"] }

// Admit applies the schema's defaults, and fails where a create with strict field validation would.
func (s *Schema) Admit(ctx context.Context, object *unstructured.Unstructured) error {
	delete(object.Object, "status")

	metadata, _, unknown, err := objectmeta.GetObjectMetaWithOptions(object.Object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return fmt.Errorf("metadata: %w", err)
	}
	if metadata == nil {
		return field.Required(field.NewPath("metadata", "name"), "")
	}

	unknown = append(unknown, pruning.PruneWithOptions(object.Object, s.structure, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	var failures []error
	for _, path := range unknown {
		failures = append(failures, fmt.Errorf("%s: unknown field; check its spelling and indentation", path))
	}

	defaulting.PruneNonNullableNullsWithoutDefaults(object.Object, s.structure)
	defaulting.Default(object.Object, s.structure)

	invalid := apivalidation.ValidateObjectMeta(metadata, s.Namespaced, apivalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	invalid = append(invalid, validation.ValidateCustomResource(nil, object.Object, s.validator)...)
	invalid = append(invalid, listtype.ValidateListSetsAndMaps(nil, s.structure, object.Object)...)

	// The rules assume that types and required fields are right.
	rules := cel.NewValidator(s.structure, true, celconfig.PerCallLimit)
	if rules != nil && len(invalid) == 0 {
		invalid, _ = rules.Validate(ctx, nil, s.structure, object.Object, nil, celconfig.RuntimeCELCostBudget)
	}

	for _, problem := range invalid {
		failures = append(failures, problem)
	}

	return errors.Join(failures...)
}
