package manifest

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The time to parse a quantity grows with its digits, and with those that its exponent stands for.
const longestQuantity = 64

var longExponent = regexp.MustCompile(`[eE][+-]?0*[1-9][0-9]{2}`)

// CheckQuantities refuses those that would take minutes to parse, so it comes before anything decodes the object.
func (s *Schema) CheckQuantities(object *unstructured.Unstructured) error {
	return errors.Join(checkQuantities(nil, s.structure, object.Object)...)
}

func checkQuantities(path *field.Path, schema *structural.Structural, value any) []error {
	if schema == nil {
		return nil
	}

	var faults []error

	switch value := value.(type) {
	case string:
		if isQuantity(schema) && (len(value) > longestQuantity || longExponent.MatchString(value)) {
			faults = append(faults, fmt.Errorf("%s: a quantity has at most %d characters, and an exponent from -99 to 99; "+
				"write it like 500m or 2Gi", path, longestQuantity))
		}
	case []any:
		for i, item := range value {
			faults = append(faults, checkQuantities(path.Index(i), schema.Items, item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			faults = append(faults, checkQuantities(path.Child(key), schemaOfKey(schema, key), value[key])...)
		}
	}

	return faults
}

// isQuantity goes by the pattern, which a port's name or a percentage lacks.
func isQuantity(schema *structural.Structural) bool {
	return schema.XIntOrString && schema.ValueValidation != nil && schema.ValueValidation.Pattern != ""
}

func schemaOfKey(schema *structural.Structural, key string) *structural.Structural {
	if property, found := schema.Properties[key]; found {
		return &property
	}

	if schema.AdditionalProperties == nil {
		return nil
	}

	return schema.AdditionalProperties.Structural
}
