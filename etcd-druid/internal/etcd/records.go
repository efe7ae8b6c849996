package etcd

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// The operator's records, in an Etcd's annotations. Every later release must read them.
const (
	// acceptedAnnotation holds an acceptedSpec. The StatefulSet has a copy, which outlasts kubectl replace.
	acceptedAnnotation = "etcd.quartet.dev/accepted"
	// intentAnnotation holds a quorum.Intent.
	intentAnnotation = quorum.IntentAnnotation
	// heldAnnotation lists the Secrets that may carry a finalizer for this Etcd.
	heldAnnotation = "etcd.quartet.dev/secrets"
	// taskAnnotation holds an Assignment.
	taskAnnotation = "etcd.quartet.dev/task"
)

// acceptedSpec is what the cluster is run from, whatever the Etcd's spec has been edited to since.
type acceptedSpec struct {
	Spec v1alpha1.EtcdSpec `json:"spec"`
	// Images are pinned here, so that a new operator with new defaults restarts nothing.
	Images podImages `json:"images"`
	// Backup is pinned for the same reason.
	Backup backupPins `json:"backup,omitzero"`
}

// record names the Etcd that it was made for, so that a copy of the manifest under another name starts afresh.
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

// records are an Etcd's records, decoded.
type records struct {
	Accepted *acceptedSpec
	Intent   quorum.Intent
	Held     []string
	Task     *Assignment
}

// readRecords falls back on the StatefulSet's copy of the accepted spec.
func readRecords(etcd *v1alpha1.Etcd, acceptedCopy string) (result records, err error) {
	damaged := func(annotation string, cause error) error {
		return fmt.Errorf("the annotation %s has been damaged (%w). Remove it, and the operator writes it anew", annotation, cause)
	}
	if result.Accepted, err = decodeRecord[acceptedSpec](etcd, etcd.Annotations[acceptedAnnotation]); err != nil {
		return records{}, damaged(acceptedAnnotation, err)
	}
	if result.Accepted == nil {
		// A damaged copy is drift on a child, and is overwritten.
		result.Accepted, _ = decodeRecord[acceptedSpec](etcd, acceptedCopy)
	}
	if result.Accepted != nil {
		if err := checkSize(int(result.Accepted.Spec.Replicas)); err != nil {
			return records{}, damaged(acceptedAnnotation, err)
		}
	}

	intent, err := decodeRecord[quorum.Intent](etcd, etcd.Annotations[intentAnnotation])
	if intent != nil {
		result.Intent, err = *intent, checkSize(intent.Size)
		if intent.Founding != nil && len(intent.Founding.Tokens) > maxReplicas {
			err = checkSize(len(intent.Founding.Tokens))
		}
		err = cmp.Or(err, intent.Check())
	}
	if err != nil {
		return records{}, damaged(intentAnnotation, err)
	}

	held, err := decodeRecord[[]string](etcd, etcd.Annotations[heldAnnotation])
	if err != nil {
		return records{}, damaged(heldAnnotation, err)
	} else if held != nil {
		result.Held = *held
	}

	if result.Task, err = AssignmentOf(etcd); err != nil {
		return records{}, damaged(taskAnnotation, err)
	}
	return result, nil
}
