package children

import (
	"bytes"
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// driftRoots are the fields below which other people's additions count as drift. Their labels and annotations stay.
var driftRoots = map[string]bool{"spec": true, "data": true, "binaryData": true}

// takeForeignFields makes the operator the manager of whatever was added by hand, so that its next
// apply removes it. Apply alone would keep an added container, or both versions of a renumbered port.
func (s *Store) takeForeignFields(
	ctx context.Context, owner Owner, child Child, live *unstructured.Unstructured,
) error {
	if child.Kind.KeepForeignFields {
		return nil
	}

	entries, changed, err := transferFields(live.GetManagedFields(), owner.Operator, live.GetAPIVersion())
	if err != nil || !changed {
		return err
	}

	if err := owner.Confirm(ctx); err != nil {
		return err
	}

	patch := client.MergeFromWithOptions(live.DeepCopy(), client.MergeFromWithOptimisticLock{})
	live.SetManagedFields(entries)

	if err := s.Client.Patch(ctx, live, patch); err != nil {
		return fmt.Errorf("taking over edited fields of %s: %w", child.ID(), err)
	}

	return nil
}

// transferFields returns the managed fields with all that others manage below driftRoots given to the manager.
// The flag says whether there was anything to give.
func transferFields(
	entries []metav1.ManagedFieldsEntry, manager, apiVersion string,
) ([]metav1.ManagedFieldsEntry, bool, error) {
	var result []metav1.ManagedFieldsEntry
	ours := fieldpath.NewSet()
	changed := false

	for _, entry := range entries {
		// An autoscaler writes through the scale subresource, and controllers through status.
		if entry.Subresource != "" || entry.FieldsV1 == nil {
			result = append(result, entry)
			continue
		}

		fields, err := fieldsOf(entry)
		if err != nil {
			return nil, false, err
		}

		if isApplyOf(entry, manager) {
			ours = ours.Union(fields)
			continue
		}

		drift := belowDriftRoots(fields)
		if !drift.Empty() {
			ours = ours.Union(drift)
			changed = true
		}

		result, err = appendEntry(result, entry, fields.Difference(drift))
		if err != nil {
			return nil, false, err
		}
	}

	ourEntry := metav1.ManagedFieldsEntry{
		Manager:    manager,
		Operation:  metav1.ManagedFieldsOperationApply,
		APIVersion: apiVersion,
		FieldsType: "FieldsV1",
	}

	result, err := appendEntry(result, ourEntry, ours)
	if err != nil {
		return nil, false, err
	}

	return result, changed, nil
}

func fieldsOf(entry metav1.ManagedFieldsEntry) (*fieldpath.Set, error) {
	fields := fieldpath.NewSet()
	if err := fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())); err != nil {
		return nil, err
	}

	return fields, nil
}

func belowDriftRoots(fields *fieldpath.Set) *fieldpath.Set {
	below := fieldpath.NewSet()

	for path := range fields.All() {
		if root := path[0].FieldName; root != nil && driftRoots[*root] {
			below.Insert(path)
		}
	}

	return below
}

func appendEntry(
	entries []metav1.ManagedFieldsEntry, entry metav1.ManagedFieldsEntry, fields *fieldpath.Set,
) ([]metav1.ManagedFieldsEntry, error) {
	if fields.Empty() {
		return entries, nil
	}

	data, err := fields.ToJSON()
	if err != nil {
		return nil, err
	}

	entry.FieldsV1 = metav1.NewFieldsV1(string(data))

	return append(entries, entry), nil
}
