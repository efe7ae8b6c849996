package etcd

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// The keys of an Etcd's records. They are in a ConfigMap, where the Etcd's manifest can neither drop nor forge
// them. Every later release must read them.
const (
	// acceptedRecord holds an acceptedSpec.
	acceptedRecord = "accepted"
	// intentRecord holds a quorum.Intent, without its Restores.
	intentRecord = "cluster"
	// restoresRecord holds those. It alone outlives the Etcd.
	restoresRecord = "restores"
	// heldRecord lists the Secrets that may carry a finalizer for this Etcd.
	heldRecord = "secrets"
	// taskRecord holds an Assignment.
	taskRecord = "task"
)

// acceptedAnnotation holds the StatefulSet's copy of the acceptedSpec.
const acceptedAnnotation = "etcd.quartet.dev/accepted"

// RecordsName is that of the ConfigMap with an Etcd's records.
func RecordsName(etcd *v1alpha1.Etcd) string {
	return etcd.Name + "-etcd-records"
}

// acceptedSpec is what the cluster is run from, whatever the Etcd's spec has been edited to since.
type acceptedSpec struct {
	Spec v1alpha1.EtcdSpec `json:"spec"`
	// Images are pinned here, so that a new operator with new defaults restarts nothing.
	Images podImages `json:"images"`
	// Backup and Defaults are pinned for the same reason.
	Backup   backupPins  `json:"backup,omitzero"`
	Defaults podDefaults `json:"defaults,omitzero"`
}

// record names the Etcd that it was made for, so that a copy in another namespace starts afresh.
type record[T any] struct {
	For   string `json:"for"`
	Value T      `json:"value"`
}

func recordName(etcd *v1alpha1.Etcd) string { return etcd.Namespace + "/" + etcd.Name }

func encodeRecord[T any](etcd *v1alpha1.Etcd, value T) string {
	data, err := json.Marshal(record[T]{For: recordName(etcd), Value: value})
	if err != nil {
		panic(fmt.Sprintf("a record holds only plain data: %v", err))
	}

	return string(data)
}

// decodeRecord returns nil if there is no record for this Etcd.
func decodeRecord[T any](etcd *v1alpha1.Etcd, text string) (*T, error) {
	if text == "" {
		return nil, nil
	}

	var decoded record[T]
	if err := json.Unmarshal([]byte(text), &decoded); err != nil || decoded.For != recordName(etcd) {
		return nil, err
	}

	return &decoded.Value, nil
}

// encodeIntent never forgets a restore, whatever the decision has left out.
func encodeIntent(etcd *v1alpha1.Etcd, intent quorum.Intent, earlierRestores []string) map[string]string {
	restores := sets.New(earlierRestores...).Insert(intent.Restores...)
	intent.Restores = nil

	values := map[string]string{intentRecord: encodeRecord(etcd, intent)}
	if restores.Len() > 0 {
		values[restoresRecord] = encodeRecord(etcd, sets.List(restores))
	}

	return values
}

// records are an Etcd's records, decoded.
type records struct {
	Accepted *acceptedSpec
	Intent   quorum.Intent
	Held     []string
	Task     *Assignment
}

// readRecords falls back on the StatefulSet's copy of the accepted spec.
func readRecords(etcd *v1alpha1.Etcd, values map[string]string, acceptedCopy string) (result records, err error) {
	damaged := func(key string, cause error) error {
		return fmt.Errorf(
			"the key %s of ConfigMap %s has been damaged (%w). Remove it, and the operator writes it anew",
			key, RecordsName(etcd), cause)
	}

	result.Accepted, err = readAccepted(etcd, values[acceptedRecord], acceptedCopy)
	if err != nil {
		return records{}, damaged(acceptedRecord, err)
	}

	result.Intent, err = readIntent(etcd, values[intentRecord])
	if err != nil {
		return records{}, damaged(intentRecord, err)
	}

	result.Task, err = readAssignment(etcd, values[taskRecord])
	if err != nil {
		return records{}, damaged(taskRecord, err)
	}

	result.Held, err = readNames(etcd, values[heldRecord])
	if err != nil {
		return records{}, damaged(heldRecord, err)
	}

	restores, err := readNames(etcd, values[restoresRecord])
	if err != nil {
		return records{}, damaged(restoresRecord, err)
	}

	result.Intent.Restores = append(result.Intent.Restores, restores...)

	return result, nil
}

func readAccepted(etcd *v1alpha1.Etcd, text, acceptedCopy string) (*acceptedSpec, error) {
	accepted, err := decodeRecord[acceptedSpec](etcd, text)
	if err != nil {
		return nil, err
	}

	if accepted == nil {
		// A damaged copy is drift on a child, and is overwritten.
		accepted, _ = decodeRecord[acceptedSpec](etcd, acceptedCopy)
	}

	if accepted == nil {
		return nil, nil
	}

	return accepted, checkSize(int(accepted.Spec.Replicas))
}

func readIntent(etcd *v1alpha1.Etcd, text string) (quorum.Intent, error) {
	intent, err := decodeRecord[quorum.Intent](etcd, text)
	if intent == nil {
		return quorum.Intent{}, err
	}

	if intent.Founding != nil {
		err = checkSize(len(intent.Founding.Tokens))
	}

	return *intent, cmp.Or(err, checkSize(intent.Size), intent.Check())
}

func readNames(etcd *v1alpha1.Etcd, text string) ([]string, error) {
	names, err := decodeRecord[[]string](etcd, text)
	if names == nil {
		return nil, err
	}

	return *names, nil
}

// forgetCluster lets an Etcd that is created again start from its volumes and its store, and not run an old restore.
func forgetCluster(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	changes := map[string]string{}
	for _, key := range []string{acceptedRecord, intentRecord, heldRecord, taskRecord} {
		if s.Stored[key] != "" {
			changes[key] = ""
		}
	}

	if len(changes) == 0 {
		return outcome.Done(), nil
	}

	if restores := encodeIntent(s.Etcd, s.Intent, nil)[restoresRecord]; restores != "" {
		changes[restoresRecord] = restores
	}

	err := pass.WriteRecords(ctx, changes)
	if apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return outcome.Done(), nil
	}

	return outcome.Done(), err
}
