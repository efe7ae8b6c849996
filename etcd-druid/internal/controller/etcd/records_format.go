package etcd

import (
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
)

// record is a component.Record in the format of an Etcd's records: {"for": "namespace/name", "value": ...}.
// The name makes a copy of the Etcd in another namespace start with no records.
type record[T any] struct {
	key string
	// check, if set, refuses a value that the operator cannot have written.
	check func(T) error
}

// envelope puts a value under the field "value".
type envelope[T any] struct {
	Value T `json:"value"`
}

func (r record[T]) stored() component.Record[envelope[T]] {
	stored := component.Record[envelope[T]]{Key: r.key, BoundToName: true}

	if r.check != nil {
		stored.Check = func(content envelope[T]) error { return r.check(content.Value) }
	}

	return stored
}

// read returns nil if there is no such record for this Etcd.
func (r record[T]) read(etcd *v1alpha1.Etcd, raw map[string]string) (*T, error) {
	content, err := r.stored().Read(etcd, raw)
	if err != nil {
		return nil, err
	}

	if content == nil {
		return nil, nil
	}

	return &content.Value, nil
}

// readOrZero returns the zero value if there is no such record for this Etcd.
func (r record[T]) readOrZero(etcd *v1alpha1.Etcd, raw map[string]string) (T, error) {
	var zero T

	value, err := r.read(etcd, raw)
	if err != nil {
		return zero, err
	}

	return ptr.Deref(value, zero), nil
}

// entry returns the record's key with the value's text, for Pass.WriteRecords.
func (r record[T]) entry(etcd *v1alpha1.Etcd, value T) map[string]string {
	return r.stored().Entry(etcd, envelope[T]{Value: value})
}

// removal returns the entry that deletes the record.
func (r record[T]) removal() map[string]string {
	return r.stored().Removal()
}

// text returns the value as it is stored.
func (r record[T]) text(etcd *v1alpha1.Etcd, value T) string {
	return r.entry(etcd, value)[r.key]
}
