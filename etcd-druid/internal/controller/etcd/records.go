package etcd

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// An Etcd's records are keys of a ConfigMap, where the Etcd's manifest can neither drop nor forge them.
// Every later release must be able to read them.
var (
	acceptedRecord = record[acceptedSpec]{key: "accepted", check: checkAcceptedSpec}
	// intentRecord holds the intent without its Restores.
	intentRecord = record[quorum.Intent]{key: "cluster", check: checkIntent}
	// restoresRecord holds the intent's Restores. It is the only record that outlives the Etcd.
	restoresRecord = record[[]string]{key: "restores"}
	// heldSecretsRecord lists the Secrets that may carry a finalizer for this Etcd.
	heldSecretsRecord = record[[]string]{key: "secrets"}
	assignmentRecord  = record[Assignment]{key: "task"}

	// lifetimeKeys are the records that end with the Etcd.
	lifetimeKeys = []string{acceptedRecord.key, intentRecord.key, heldSecretsRecord.key, assignmentRecord.key}
)

// acceptedCopyAnnotation holds the StatefulSet's copy of acceptedRecord.
const acceptedCopyAnnotation = "etcd.quartet.dev/accepted"

// RecordsName returns the name of the ConfigMap that holds an Etcd's records.
func RecordsName(etcd *v1alpha1.Etcd) string {
	return etcd.Name + "-etcd-records"
}

// acceptedSpec is what the cluster runs from, whatever the Etcd's spec has been edited to since. It pins all that
// comes from the operator's configuration, so that an operator with new defaults restarts nothing.
type acceptedSpec struct {
	Spec     v1alpha1.EtcdSpec `json:"spec"`
	Images   podImages         `json:"images"`
	Backup   pinnedBackup      `json:"backup,omitzero"`
	Defaults pinnedDefaults    `json:"defaults,omitzero"`
}

// records are an Etcd's records, decoded.
type records struct {
	// Accepted is nil until the first spec has been accepted.
	Accepted    *acceptedSpec
	Intent      quorum.Intent
	HeldSecrets []string
	// Assignment is nil unless an EtcdOpsTask is assigned to the Etcd.
	Assignment *Assignment
}

// readRecords decodes all records. acceptedCopy stands in if the accepted spec is missing.
func readRecords(etcd *v1alpha1.Etcd, raw map[string]string, acceptedCopy string) (records, error) {
	accepted, err := readAcceptedSpec(etcd, raw, acceptedCopy)
	if err != nil {
		return records{}, err
	}

	intent, err := intentRecord.readOrZero(etcd, raw)
	if err != nil {
		return records{}, err
	}

	assignment, err := readAssignment(etcd, raw)
	if err != nil {
		return records{}, err
	}

	heldSecrets, err := heldSecretsRecord.readOrZero(etcd, raw)
	if err != nil {
		return records{}, err
	}

	restores, err := restoresRecord.readOrZero(etcd, raw)
	if err != nil {
		return records{}, err
	}

	// An intent from release 0.1.0 has Restores of its own.
	intent.Restores = append(intent.Restores, restores...)

	return records{Accepted: accepted, Intent: intent, HeldSecrets: heldSecrets, Assignment: assignment}, nil
}

func readAcceptedSpec(etcd *v1alpha1.Etcd, raw map[string]string, acceptedCopy string) (*acceptedSpec, error) {
	accepted, err := acceptedRecord.read(etcd, raw)
	if err != nil {
		return nil, err
	}

	if accepted != nil {
		return accepted, nil
	}

	// A damaged copy is not an error. It is drift on a child, and is overwritten.
	fromCopy, _ := acceptedRecord.read(etcd, map[string]string{acceptedRecord.key: acceptedCopy})

	return fromCopy, nil
}

func checkAcceptedSpec(accepted acceptedSpec) error {
	return checkMemberCount(int(accepted.Spec.Replicas))
}

func checkIntent(intent quorum.Intent) error {
	if intent.Founding != nil {
		if err := checkMemberCount(len(intent.Founding.Tokens)); err != nil {
			return err
		}
	}

	if err := checkMemberCount(intent.Size); err != nil {
		return err
	}

	return intent.Check()
}

// intentEntries returns the records that store an intent. They keep the earlier restores even if the intent has left
// them out, because a restore that is forgotten could run again.
func intentEntries(etcd *v1alpha1.Etcd, intent quorum.Intent, earlierRestores []string) map[string]string {
	restores := slices.Concat(earlierRestores, intent.Restores)
	intent.Restores = nil

	entries := intentRecord.entry(etcd, intent)
	maps.Copy(entries, restoresEntry(etcd, restores))

	return entries
}

// restoresEntry is empty if there has been no restore.
func restoresEntry(etcd *v1alpha1.Etcd, restores []string) map[string]string {
	if len(restores) == 0 {
		return nil
	}

	return restoresRecord.entry(etcd, sets.List(sets.New(restores...)))
}

// deleteRecords removes all records but the restores. An Etcd that is created again then starts from its volumes and
// its store, and does not repeat an old restore.
func deleteRecords(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	changes := map[string]string{}

	for _, key := range lifetimeKeys {
		if state.RawRecords[key] != "" {
			changes[key] = ""
		}
	}

	if len(changes) == 0 {
		return outcome.Done(), nil
	}

	maps.Copy(changes, restoresEntry(state.Etcd, state.Intent.Restores))

	// A namespace that is being deleted accepts no new ConfigMap, and will not have the Etcd again.
	err := pass.WriteRecords(ctx, changes)
	if err != nil && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}
