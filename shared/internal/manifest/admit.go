package manifest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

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
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
		data, err := fs.ReadFile(crds, file)
		if err != nil {
			return nil, err
		}

		var crd apiextensionsv1.CustomResourceDefinition
		if err := yaml.Unmarshal(data, &crd); err != nil {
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

	var internal apiextensions.JSONSchemaProps

	err = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(external.OpenAPIV3Schema, &internal, nil)
	if err != nil {
		return nil, err
	}

	structure, err := structural.NewStructural(&internal)
	if err != nil {
		return nil, err
	}

	validator, _, err := validation.NewSchemaValidator(&internal)
	if err != nil {
		return nil, err
	}

	return &Schema{
		Names:      crd.Spec.Names,
		Namespaced: crd.Spec.Scope == apiextensionsv1.NamespaceScoped,
		OpenAPI:    external.OpenAPIV3Schema,
		structure:  structure,
		validator:  validator,
	}, nil
}

// Spec returns the structure of the resource's spec.
func (s *Schema) Spec() structural.Structural { return s.structure.Properties["spec"] }

// Admit applies the schema's defaults, and fails where a create with strict field validation would.
func (s *Schema) Admit(ctx context.Context, object *unstructured.Unstructured) error {
	delete(object.Object, "status")

	metadataOptions := objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true}

	metadata, _, unknownInMetadata, err := objectmeta.GetObjectMetaWithOptions(object.Object, metadataOptions)
	if err != nil {
		return fmt.Errorf("metadata: %w", err)
	}
	if metadata == nil {
		return field.Required(field.NewPath("metadata", "name"), "")
	}

	pruneOptions := structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
	unknownInBody := pruning.PruneWithOptions(object.Object, s.structure, true, pruneOptions)

	defaulting.PruneNonNullableNullsWithoutDefaults(object.Object, s.structure)
	defaulting.Default(object.Object, s.structure)

	var failures []error

	for _, path := range slices.Concat(unknownInMetadata, unknownInBody) {
		failures = append(failures, fmt.Errorf("%s: unknown field; check its spelling and indentation", path))
	}

	for _, invalid := range s.validate(ctx, object, metadata) {
		failures = append(failures, invalid)
	}

	return errors.Join(failures...)
}

func (s *Schema) validate(
	ctx context.Context, object *unstructured.Unstructured, metadata *metav1.ObjectMeta,
) field.ErrorList {
	metadataPath := field.NewPath("metadata")

	invalid := slices.Concat(
		apivalidation.ValidateObjectMeta(metadata, s.Namespaced, apivalidation.NameIsDNSSubdomain, metadataPath),
		validation.ValidateCustomResource(nil, object.Object, s.validator),
		listtype.ValidateListSetsAndMaps(nil, s.structure, object.Object),
	)

	// The CEL rules assume that types and required fields are right.
	if len(invalid) > 0 {
		return invalid
	}

	rules := cel.NewValidator(s.structure, true, celconfig.PerCallLimit)
	if rules == nil {
		return nil
	}

	invalid, _ = rules.Validate(ctx, nil, s.structure, object.Object, nil, celconfig.RuntimeCELCostBudget)

	return invalid
}
