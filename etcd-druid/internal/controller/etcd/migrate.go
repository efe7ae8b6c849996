package etcd

import (
	"context"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// releasedPrefix comes before the key of a record in an Etcd's annotations, where version 0.1.0 kept them.
const releasedPrefix = "etcd.quartet.dev/"

var releasedKeys = []string{acceptedRecord, intentRecord, heldRecord, taskRecord}

// releasedRecords are those of an Etcd that has no ConfigMap of records yet. Annotations may have come with a
// manifest, so they order nothing unless a StatefulSet shows that the operator has run this very Etcd.
func releasedRecords(etcd *v1alpha1.Etcd, hasRun bool) map[string]string {
	values := map[string]string{}
	for _, key := range releasedKeys {
		if text := etcd.Annotations[releasedPrefix+key]; text != "" {
			values[key] = text
		}
	}

	if hasRun {
		return values
	}

	delete(values, acceptedRecord)
	delete(values, taskRecord)

	if intent, err := readIntent(etcd, values[intentRecord]); err == nil && intent.Recovery != nil {
		intent.Recovery = nil
		values[intentRecord] = encodeRecord(etcd, intent)
	}

	return values
}

// migrateRecords moves the annotations of version 0.1.0 into the ConfigMap. From then on they count for nothing.
func migrateRecords(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if !s.HasRecords && len(s.Stored) > 0 {
		if err := pass.WriteRecords(ctx, s.Stored); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	removals := map[string]string{}
	for _, key := range releasedKeys {
		if _, set := s.Etcd.Annotations[releasedPrefix+key]; set {
			removals[releasedPrefix+key] = ""
		}
	}

	if len(removals) == 0 {
		return outcome.Done(), nil
	}

	if err := pass.Record(ctx, removals); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}
