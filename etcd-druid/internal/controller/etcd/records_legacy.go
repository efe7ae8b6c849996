package etcd

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Release 0.1.0 kept each record in an annotation of the Etcd, named by this prefix and the record's key.
const legacyAnnotationPrefix = "etcd.quartet.dev/"

// legacyRecords returns the records in the annotations of an Etcd that has no ConfigMap of records yet.
//
// The annotations may have been copied into a manifest from another Etcd. So the accepted spec, the task and any
// recovery are dropped, unless the StatefulSet's copy of the accepted spec shows that the operator has run this Etcd.
func legacyRecords(etcd *v1alpha1.Etcd, acceptedCopy string) map[string]string {
	raw := map[string]string{}

	for _, key := range lifetimeKeys {
		if text := etcd.Annotations[legacyAnnotationPrefix+key]; text != "" {
			raw[key] = text
		}
	}

	if acceptedCopy != "" {
		return raw
	}

	delete(raw, acceptedRecord.key)
	delete(raw, assignmentRecord.key)

	// A damaged intent stays as it is, for readRecords to report.
	intent, err := intentRecord.readOrZero(etcd, raw)
	if err == nil && intent.Recovery != nil {
		intent.Recovery = nil
		raw[intentRecord.key] = intentRecord.text(etcd, intent)
	}

	return raw
}

// migrateLegacyRecords first copies the annotations into the ConfigMap, and removes them in the next pass.
// Once the ConfigMap exists, such annotations have no effect.
func migrateLegacyRecords(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if !state.HasRecordsConfigMap && len(state.RawRecords) > 0 {
		if err := pass.WriteRecords(ctx, state.RawRecords); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	var leftovers []string

	for _, key := range lifetimeKeys {
		if annotation := legacyAnnotationPrefix + key; metav1.HasAnnotation(state.Etcd.ObjectMeta, annotation) {
			leftovers = append(leftovers, annotation)
		}
	}

	if err := removeAnnotations(ctx, pass, leftovers); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// removeAnnotations removes annotations from the Etcd. With none, it makes no request.
func removeAnnotations(ctx context.Context, pass *component.Pass, annotations []string) error {
	if len(annotations) == 0 {
		return nil
	}

	removals := map[string]string{}
	for _, annotation := range annotations {
		removals[annotation] = ""
	}

	return pass.Record(ctx, removals)
}
