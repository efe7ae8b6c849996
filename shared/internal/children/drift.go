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

// What others add below these fields is drift. Their labels, annotations and the like are their business.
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

func transferFields(
	entries []metav1.ManagedFieldsEntry, manager, apiVersion string,
) (result []metav1.ManagedFieldsEntry, changed bool, err error) {
	ours := fieldpath.NewSet()
	for _, entry := range entries {
		// An autoscaler writes through the scale subresource, and controllers through status.
		if entry.Subresource != "" || entry.FieldsV1 == nil {
			result = append(result, entry)
			continue
		}

		fields := fieldpath.NewSet()
		if err := fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())); err != nil {
			return nil, false, err
		}

		if entry.Manager == manager && entry.Operation == metav1.ManagedFieldsOperationApply {
			ours = ours.Union(fields)
			continue
		}

		taken := fieldpath.NewSet()
		fields.Iterate(func(path fieldpath.Path) {
			if root := path[0].FieldName; root != nil && driftRoots[*root] {
				taken.Insert(path)
			}
		})

		ours = ours.Union(taken)
		changed = changed || !taken.Empty()

		result, err = appendEntry(result, entry, fields.Difference(taken))
		if err != nil {
			return nil, false, err
		}
	}

	result, err = appendEntry(result, metav1.ManagedFieldsEntry{
		Manager:    manager,
		Operation:  metav1.ManagedFieldsOperationApply,
		APIVersion: apiVersion,
		FieldsType: "FieldsV1",
	}, ours)

	return result, changed, err
}

func appendEntry(
	entries []metav1.ManagedFieldsEntry, entry metav1.ManagedFieldsEntry, fields *fieldpath.Set,
) ([]metav1.ManagedFieldsEntry, error) {
	if fields.Empty() {
		return entries, nil
	}

	data, err := fields.ToJSON()
	entry.FieldsV1 = metav1.NewFieldsV1(string(data))

	return append(entries, entry), err
}
