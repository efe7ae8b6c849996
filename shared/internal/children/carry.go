package children

import (
	"context"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// carryOver gives a replacement the labels and annotations that others had put on the old object, such as
// the mark of the default StorageClass.
func (s *Store) carryOver(
	ctx context.Context, owner Owner, child Child, old *unstructured.Unstructured, replacement client.Object,
) error {
	ours, err := appliedFields(old, owner.Operator)
	if err != nil {
		return fmt.Errorf("reading the field managers of %s: %w", child.ID(), err)
	}

	labels := foreignEntries(ours, "labels", old.GetLabels(), child.GetLabels())
	annotations := foreignEntries(ours, "annotations", old.GetAnnotations(), child.GetAnnotations())
	if len(labels)+len(annotations) == 0 {
		return nil
	}

	patch, err := json.Marshal(map[string]any{"metadata": map[string]any{
		"uid":         replacement.GetUID(),
		"labels":      labels,
		"annotations": annotations,
	}})
	if err != nil {
		return err
	}

	// A merge patch, unlike an apply, leaves them out of what the next apply would remove.
	if err := s.Client.Patch(ctx, child.DeepCopy(), client.RawPatch(types.MergePatchType, patch)); err != nil {
		return fmt.Errorf("putting the labels and annotations of %s back: %w", child.ID(), err)
	}

	return nil
}

// appliedFields are those that the manager's last apply has set.
func appliedFields(object client.Object, manager string) (*fieldpath.Set, error) {
	for _, entry := range object.GetManagedFields() {
		if isApplyOf(entry, manager) && entry.FieldsV1 != nil {
			return fieldsOf(entry)
		}
	}

	return fieldpath.NewSet(), nil
}

// foreignEntries are those of metadata's field that the operator neither rendered before, nor does now.
func foreignEntries(ours *fieldpath.Set, field string, old, rendered map[string]string) map[string]string {
	foreign := map[string]string{}

	for key, value := range old {
		_, isRendered := rendered[key]
		if !isRendered && !ours.Has(fieldpath.MakePathOrDie("metadata", field, key)) {
			foreign[key] = value
		}
	}

	return foreign
}
