package decodable

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// mark is the annotation that lists the values which were removed from an object. It is on purpose not a valid
// annotation key. So nobody can forge it, and the API server refuses an update that would store the incomplete object.
const mark = "the resource has undecodable fields to correct first"

// FaultsOf names the fields that a Transport has removed from an object, and is empty if the object is whole.
func FaultsOf(object metav1.Object) string { return object.GetAnnotations()[mark] }

// pruneObject is Prune for an object of any kind. It leaves one alone whose kind has no Go type.
func pruneObject(scheme *runtime.Scheme, object *unstructured.Unstructured) []string {
	goType, known := scheme.AllKnownTypes()[object.GroupVersionKind()]
	if !known || reflect.PointerTo(goType).Implements(reflect.TypeFor[runtime.Unstructured]()) {
		return nil
	}

	return Prune(object.Object, goType)
}

// PruneJSON is pruneObject for an object as the API server sends it.
func PruneJSON(scheme *runtime.Scheme, text []byte) (pruned []byte, faults []string, err error) {
	object := &unstructured.Unstructured{}
	if err := utiljson.Unmarshal(text, &object.Object); err != nil {
		return nil, nil, err
	}

	faults = pruneObject(scheme, object)
	if len(faults) == 0 {
		return text, nil, nil
	}

	pruned, err = json.Marshal(object.Object)

	return pruned, faults, err
}

// repair makes an object, a list or a watch's event decodable, and marks each object that has lost values.
func repair(scheme *runtime.Scheme, text []byte) ([]byte, error) {
	var content map[string]any
	if err := utiljson.Unmarshal(text, &content); err != nil {
		return nil, err
	}

	changed := false

	for _, object := range objectsIn(content) {
		faults := pruneObject(scheme, object)
		changed = changed || len(faults) > 0

		// A fault in the status is not reported: the operator rewrites the status, and a user could not correct it.
		faults = slices.DeleteFunc(faults, func(fault string) bool { return strings.HasPrefix(fault, "status.") })
		if len(faults) == 0 {
			continue
		}

		err := unstructured.SetNestedField(object.Object, strings.Join(faults, "; "), "metadata", "annotations", mark)
		if err != nil {
			return nil, err
		}
	}

	if !changed {
		return text, nil
	}

	return json.Marshal(content)
}

func objectsIn(content map[string]any) []*unstructured.Unstructured {
	if ofEvent, isEvent := content["object"].(map[string]any); isEvent {
		return []*unstructured.Unstructured{{Object: ofEvent}}
	}

	items, isList := content["items"].([]any)
	if !isList {
		return []*unstructured.Unstructured{{Object: content}}
	}

	var objects []*unstructured.Unstructured

	for _, item := range items {
		if object, ok := item.(map[string]any); ok {
			objects = append(objects, &unstructured.Unstructured{Object: object})
		}
	}

	return objects
}

// Check returns an error that names each field which cannot be decoded, or not quickly. It does not change the object.
func Check(scheme *runtime.Scheme, object *unstructured.Unstructured) error {
	faults := pruneObject(scheme, object.DeepCopy())
	if len(faults) == 0 {
		return nil
	}

	return errors.New(strings.Join(faults, "\n"))
}
