package component

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// firstVersion is the format version of a record that states none.
const firstVersion = 1

// ErrNewerRecord is among the causes of a failure to read a record that a later release has written. The operator
// must then change nothing, and above all must not replace the record.
var ErrNewerRecord = errors.New("a later release has written it")

// Record is one typed piece of intent that cannot be observed, such as that a bootstrap was authorised. T must be
// a struct. It is stored as a JSON object, to which the library adds the fields "for" and "version". T may
// have no field of either name.
//
// Read it from View.Records or from the resource's annotations. Write its Entry with Pass.WriteRecords or Pass.Record.
type Record[T any] struct {
	// Key is the ConfigMap key or the annotation.
	Key string
	// BoundToName stores the resource's namespace and name with the value, so that a copy of the resource under
	// another name starts with no record.
	BoundToName bool
	// Upgrades has one function for each change of format: the first turns version 1 into version 2, and so on.
	// A record may gain fields without one. It needs one if an earlier release would misread it.
	Upgrades []func(stored []byte) ([]byte, error)
	// Check, if set, refuses a value that the operator cannot have written.
	Check func(T) error
}

// recordHeader is what the library stores beside a record's own fields.
type recordHeader struct {
	For     string `json:"for,omitempty"`
	Version int    `json:"version,omitempty"`
}

// Read returns nil if the values hold no record for this resource. An error says how to mend the record.
func (r Record[T]) Read(resource client.Object, values map[string]string) (*T, error) {
	stored := []byte(values[r.Key])
	if len(stored) == 0 {
		return nil, nil
	}

	header := recordHeader{Version: firstVersion}
	if err := json.Unmarshal(stored, &header); err != nil {
		return nil, r.damaged(err)
	}

	if r.BoundToName && header.For != nameOf(resource) {
		return nil, nil
	}

	if header.Version > r.version() {
		return nil, fmt.Errorf("the record %s cannot be read: %w, in format version %d. Upgrade the operator",
			r.Key, ErrNewerRecord, header.Version)
	}

	value, err := r.decode(stored, header.Version)
	if err != nil {
		return nil, r.damaged(err)
	}

	return value, nil
}

func (r Record[T]) decode(stored []byte, version int) (*T, error) {
	if version < firstVersion {
		return nil, fmt.Errorf("there is no format version %d", version)
	}

	for _, upgrade := range r.Upgrades[version-firstVersion:] {
		upgraded, err := upgrade(stored)
		if err != nil {
			return nil, err
		}

		stored = upgraded
	}

	var value T
	if err := json.Unmarshal(stored, &value); err != nil {
		return nil, err
	}

	if r.Check != nil {
		if err := r.Check(value); err != nil {
			return nil, err
		}
	}

	return &value, nil
}

// Entry returns the record's key with the value's text. Merge several to write them in one request.
func (r Record[T]) Entry(resource client.Object, value T) map[string]string {
	mustAvoidHeaderFields(reflect.TypeFor[T]())

	var header recordHeader
	if r.BoundToName {
		header.For = nameOf(resource)
	}

	if r.version() > firstVersion {
		header.Version = r.version()
	}

	return map[string]string{r.Key: joinObjects(mustMarshal(header), mustMarshal(value))}
}

// Removal returns the entry that deletes the record.
func (r Record[T]) Removal() map[string]string {
	return map[string]string{r.Key: ""}
}

func (r Record[T]) version() int {
	return firstVersion + len(r.Upgrades)
}

func (r Record[T]) damaged(cause error) error {
	return fmt.Errorf("the record %s has been damaged (%w). Remove it, and the operator writes it anew", r.Key, cause)
}

func mustAvoidHeaderFields(recordType reflect.Type) {
	for _, field := range reflect.VisibleFields(recordType) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		name = strings.ToLower(cmp.Or(name, field.Name))

		if name == "for" || name == "version" {
			panic(fmt.Sprintf("the record %s has a field %q, which the library needs for itself", recordType, name))
		}
	}
}

func nameOf(resource client.Object) string {
	return client.ObjectKeyFromObject(resource).String()
}

func mustMarshal(value any) string {
	text, err := json.Marshal(value)
	if err != nil || text[0] != '{' {
		panic(fmt.Sprintf("a record must be a struct of plain data, and %T is not: %v", value, err))
	}

	return string(text)
}

// joinObjects keeps the order of the fields, which merging two maps would not. Some records are compared as text.
func joinObjects(first, second string) string {
	const empty = "{}"

	if first == empty {
		return second
	}

	if second == empty {
		return first
	}

	return first[:len(first)-1] + "," + second[1:]
}
