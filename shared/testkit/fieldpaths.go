package testkit

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// fieldPaths lists the fields at and below a place in the CRD. The Go type tells which are Kubernetes' own.
func fieldPaths(path string, schema structural.Structural, goType reflect.Type) (paths []string) {
	for goType != nil && (goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice) {
		goType = goType.Elem()
	}

	below := path
	if schema.Items != nil {
		schema = *schema.Items
		below = path + "[]"
	}

	isKubernetesType := goType != nil && strings.HasPrefix(goType.PkgPath(), "k8s.io/")
	if isKubernetesType || len(schema.Properties) == 0 {
		return []string{path}
	}

	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		paths = append(paths, fieldPaths(below+"."+name, schema.Properties[name], jsonField(goType, name))...)
	}

	return paths
}

// jsonField is the type of the struct's field with that JSON name, or nil.
func jsonField(structType reflect.Type, name string) reflect.Type {
	if structType != nil && structType.Kind() == reflect.Pointer {
		structType = structType.Elem()
	}

	if structType == nil || structType.Kind() != reflect.Struct {
		return nil
	}

	for _, field := range reflect.VisibleFields(structType) {
		if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag == name {
			return field.Type
		}
	}

	return nil
}

// mergeYAML returns a copy of the spec with the YAML merged in. A null removes a field.
func mergeYAML(spec any, text string) (map[string]any, error) {
	var overlay map[string]any
	if err := utilyaml.Unmarshal([]byte(text), &overlay); err != nil {
		return nil, fmt.Errorf("reading %q: %w", text, err)
	}

	base, _ := runtime.DeepCopyJSONValue(spec).(map[string]any)

	return merge(base, overlay), nil
}

func merge(base, overlay map[string]any) map[string]any {
	if base == nil {
		base = map[string]any{}
	}

	for key, value := range overlay {
		if value == nil {
			delete(base, key)
			continue
		}

		if child, isMap := value.(map[string]any); isMap {
			existing, _ := base[key].(map[string]any)
			value = merge(existing, child)
		}

		base[key] = value
	}

	return base
}

// withValue returns a copy of the spec with one field set.
func withValue(spec map[string]any, path, text string) (map[string]any, error) {
	parsed, err := mergeYAML(nil, "value: "+text)
	if err != nil {
		return nil, err
	}

	spec = runtime.DeepCopyJSON(spec)
	parent := spec
	names := strings.Split(path, ".")[1:]
	for _, name := range names[:len(names)-1] {
		name, isList := strings.CutSuffix(name, "[]")
		child := parent[name]
		items, _ := child.([]any)
		if isList && len(items) == 0 {
			return nil, fmt.Errorf("the list %s needs an item; give it one in With", name)
		}

		if isList {
			child = items[0]
		} else if child == nil {
			child = map[string]any{}
			parent[name] = child
		}

		parent = child.(map[string]any)
	}

	parent[names[len(names)-1]] = parsed["value"]

	return spec, nil
}
