// Package decodable keeps one faulty object from failing a whole list or watch.
//
// A CRD's schema admits some values that the Go type cannot hold, such as a duration of 300 years. Prune finds and
// removes those, and Transport does so for every answer of the API server. The package changes only copies in
// memory, and never writes to the cluster.
package decodable

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The time to parse a quantity grows with its digits, and with those that its exponent stands for.
const longestQuantity = 64

var longExponent = regexp.MustCompile(`[eE][+-]?0*[1-9][0-9]{2}`)

// Prune removes from an object's content the values that its Go type cannot hold, and returns a sentence for
// each. These name the field and never the value, which might be a secret.
func Prune(content map[string]any, goType reflect.Type) []string {
	var pruner pruner

	pruner.check(nil, content, goType)

	return pruner.faults
}

type pruner struct{ faults []string }

// check prunes below the value, and returns false if the value itself must be removed.
func (p *pruner) check(path *field.Path, value any, goType reflect.Type) bool {
	for goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}

	object, isObject := value.(map[string]any)
	list, isList := value.([]any)

	switch {
	case value == nil:
	case decodesItself(goType):
		return p.checkWhole(path, value, goType)
	case isObject && (goType.Kind() == reflect.Struct || goType.Kind() == reflect.Map):
		p.checkObject(path, object, goType)
	case isList && goType.Kind() == reflect.Slice:
		p.checkList(path, list, goType.Elem())
	default:
		return p.checkWhole(path, value, goType)
	}

	return true
}

func (p *pruner) checkObject(path *field.Path, object map[string]any, goType reflect.Type) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		fieldType := TypeOfKey(goType, key)
		if fieldType != nil && !p.check(path.Child(key), object[key], fieldType) {
			delete(object, key)
		}
	}
}

func (p *pruner) checkList(path *field.Path, list []any, itemType reflect.Type) {
	for i, item := range list {
		if !p.check(path.Index(i), item, itemType) {
			list[i] = nil
		}
	}
}

func (p *pruner) checkWhole(path *field.Path, value any, goType reflect.Type) bool {
	if fits(value, goType) {
		return true
	}

	p.faults = append(p.faults, fmt.Sprintf("%s: must be %s", path, describe(goType)))

	return false
}

func fits(value any, goType reflect.Type) bool {
	// Nearly every value already has the right Go kind, and needs no trial decoding.
	if reflect.TypeOf(value).Kind() == goType.Kind() && !decodesItself(goType) {
		return true
	}

	text, err := json.Marshal(value)
	if err != nil {
		return false
	}

	if goType == reflect.TypeFor[resource.Quantity]() && isSlowToParse(text) {
		return false
	}

	return json.Unmarshal(text, reflect.New(goType).Interface()) == nil
}

func isSlowToParse(quotedQuantity []byte) bool {
	return len(quotedQuantity) > longestQuantity+len(`""`) || longExponent.Match(quotedQuantity)
}

func decodesItself(goType reflect.Type) bool {
	return reflect.PointerTo(goType).Implements(reflect.TypeFor[json.Unmarshaler]())
}

func describe(goType reflect.Type) string {
	const wholeNumber = "a whole number from -2147483648 to 2147483647"

	switch goType {
	case reflect.TypeFor[resource.Quantity]():
		return fmt.Sprintf(
			"a quantity such as 500m or 2Gi, with at most %d characters and a whole exponent from -99 to 99",
			longestQuantity)
	case reflect.TypeFor[metav1.Duration]():
		return "a duration such as 90s or 1h30m, of less than 292 years"
	case reflect.TypeFor[metav1.Time]():
		return "a time such as 2026-01-31T12:00:00Z"
	case reflect.TypeFor[[]byte]():
		return "base64 text"
	case reflect.TypeFor[intstr.IntOrString]():
		return "text, or " + wholeNumber
	}

	switch goType.Kind() { //nolint:exhaustive // The API has no others.
	case reflect.Int32:
		return wholeNumber
	case reflect.Int, reflect.Int64:
		return "a whole number of at most 18 digits"
	case reflect.String:
		return "text; put it in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	}

	return "a mapping of names to values"
}

// fieldTypes holds a map[string]reflect.Type for each struct type.
var fieldTypes sync.Map

// TypeOfKey is the type of a map's values, or of a struct's field with that JSON name. It is nil if there is none.
func TypeOfKey(goType reflect.Type, key string) reflect.Type {
	if goType.Kind() == reflect.Map {
		return goType.Elem()
	}

	known, found := fieldTypes.Load(goType)
	if !found {
		known, _ = fieldTypes.LoadOrStore(goType, fieldsOf(goType))
	}

	return known.(map[string]reflect.Type)[key]
}

func fieldsOf(structType reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	inlined := map[string]reflect.Type{}

	for member := range structType.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")

		memberType := member.Type
		if memberType.Kind() == reflect.Pointer {
			memberType = memberType.Elem()
		}

		if name != "" {
			fields[name] = memberType
		} else if member.Anonymous && memberType.Kind() == reflect.Struct {
			maps.Copy(inlined, fieldsOf(memberType))
		}
	}

	// A struct's own fields hide those of the structs that it embeds.
	maps.Copy(inlined, fields)

	return inlined
}
