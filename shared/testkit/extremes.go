package testkit

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quartet-operators/quartet/shared/internal/decodable"
)

const longText = 100_000

// extreme is a spec with one value at or beyond a limit.
type extreme struct {
	// path has indexes, as in "spec.groups[0].replicas".
	path  string
	value any
	spec  map[string]any
	// hasSchema is false within a field for which the present CRD admits any content.
	hasSchema bool
}

func (e extreme) String() string {
	if text, isText := e.value.(string); isText && len(text) > 40 {
		return fmt.Sprintf("%s: %d characters", e.path, len(text))
	}

	return fmt.Sprintf("%s: %#v", e.path, e.value)
}

// position is a place in a spec: its Go type, and its schema in the present and the released CRD.
type position struct {
	path              string
	goType            reflect.Type
	present, released *apiextensionsv1.JSONSchemaProps
}

func (p position) key(name string) position {
	child := func(schema *apiextensionsv1.JSONSchemaProps) *apiextensionsv1.JSONSchemaProps {
		if schema == nil {
			return nil
		}

		if property, found := schema.Properties[name]; found {
			return &property
		}

		if schema.AdditionalProperties == nil {
			return nil
		}

		return schema.AdditionalProperties.Schema
	}

	path := strings.TrimPrefix(p.path+"."+name, ".")

	return position{
		path:     path,
		goType:   elementOf(decodable.TypeOfKey(p.goType, name)),
		present:  child(p.present),
		released: child(p.released),
	}
}

func (p position) item(index int) position {
	child := func(schema *apiextensionsv1.JSONSchemaProps) *apiextensionsv1.JSONSchemaProps {
		if schema == nil || schema.Items == nil {
			return nil
		}

		return schema.Items.Schema
	}

	return position{
		path:     fmt.Sprintf("%s[%d]", p.path, index),
		goType:   elementOf(p.goType.Elem()),
		present:  child(p.present),
		released: child(p.released),
	}
}

func elementOf(goType reflect.Type) reflect.Type {
	if goType != nil && goType.Kind() == reflect.Pointer {
		return goType.Elem()
	}

	return goType
}

// extremesOf varies a spec in one field. If the field is a Kubernetes type, a map or a list, it varies each number
// that the spec has there.
func extremesOf(spec map[string]any, field string, root position) []extreme {
	var extremes []extreme

	eachLeaf(spec, root.key("spec"), nil, func(leaf position, original any, set func(any)) {
		general := index.ReplaceAllString(leaf.path, "[]")
		isField := general == field || general == field+"[]"
		isWithin := strings.HasPrefix(general, field+".") || strings.HasPrefix(general, field+"[]")
		isNumberWithin := isWithin && leaf.goType.Kind() != reflect.String

		if !isField && !isNumberWithin {
			return
		}

		for _, value := range valuesAt(leaf) {
			set(value)

			extremes = append(extremes, extreme{
				path:      leaf.path,
				value:     value,
				spec:      runtime.DeepCopyJSON(spec),
				hasSchema: leaf.present != nil,
			})
		}

		set(original)
	})

	return extremes
}

// eachLeaf visits each plain value below a position, with a function that replaces it. Of a list, it takes the first item.
func eachLeaf(value any, at position, set func(any), visit func(position, any, func(any))) {
	if at.goType == nil {
		return
	}

	switch value := value.(type) {
	case map[string]any:
		if at.goType.Kind() != reflect.Struct && at.goType.Kind() != reflect.Map {
			return
		}

		for _, key := range slices.Sorted(maps.Keys(value)) {
			eachLeaf(value[key], at.key(key), func(changed any) { value[key] = changed }, visit)
		}
	case []any:
		if len(value) > 0 && at.goType.Kind() == reflect.Slice {
			eachLeaf(value[0], at.item(0), func(changed any) { value[0] = changed }, visit)
		}
	default:
		visit(at, value, set)
	}
}

// valuesAt are the limits of the Go type, some values beyond them, and the limits that either CRD sets.
func valuesAt(leaf position) []any {
	values := valuesOfType(leaf.goType)

	for _, schema := range []*apiextensionsv1.JSONSchemaProps{leaf.present, leaf.released} {
		for _, value := range limitsOf(schema, leaf.goType) {
			if !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}

	return values
}

func valuesOfType(goType reflect.Type) []any {
	int32s := []any{int64(math.MinInt32), int64(math.MaxInt32), int64(9999999999)}

	switch goType {
	case reflect.TypeFor[resource.Quantity]():
		// A longer exponent would keep the API server busy for minutes, where a released rule parses it.
		return []any{"-1e99", "1e-99", "1e99", "1e1.5", "1e-9999"}
	case reflect.TypeFor[metav1.Duration]():
		return []any{"-2562047h", "0s", "1ns", "2562047h", "9999999h"}
	case reflect.TypeFor[metav1.Time]():
		return []any{"0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "2026-01-31t12:00:00z"}
	case reflect.TypeFor[intstr.IntOrString]():
		return int32s
	}

	switch goType.Kind() { //nolint:exhaustive // The others have no extremes.
	case reflect.Int32:
		return int32s
	case reflect.Int, reflect.Int64:
		return []any{int64(math.MinInt64), int64(math.MaxInt64), 1e30}
	case reflect.String:
		return []any{"", strings.Repeat("x", longText)}
	}

	return nil
}

func limitsOf(schema *apiextensionsv1.JSONSchemaProps, goType reflect.Type) []any {
	if schema == nil {
		return nil
	}

	var limits []any

	for _, bound := range []*float64{schema.Minimum, schema.Maximum} {
		if bound != nil {
			limits = append(limits, int64(*bound))
		}
	}

	if schema.MaxLength != nil && goType.Kind() == reflect.String {
		limits = append(limits, strings.Repeat("x", int(min(*schema.MaxLength, longText))))
	}

	return limits
}
