package etcd

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// writeStatus fills in the fields that Gardener's clients read, and returns the kind's own conditions.
func writeStatus(etcd *v1alpha1.Etcd, state State, report component.Report) []metav1.Condition {
	status := &etcd.Status
	before := state.Etcd.Status
	desired := state.Desired
	now := metav1.NewTime(report.Now).Rfc3339Copy()

	// Gardener's clients take this field to mean that the edit has been applied.
	if state.Edit.AwaitsAnnotation {
		status.ObservedGeneration = before.ObservedGeneration
	}

	status.LastOperation = lastOperation(state, report, now)
	status.LastErrors = lastErrors(before.LastErrors, report, now)
	status.Etcd = &v1alpha1.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "StatefulSet", Name: desired.Name}
	status.Selector = new(desired.memberLabels().String())
	status.LabelSelector = &metav1.LabelSelector{MatchLabels: desired.memberLabels()}

	// The members' health is unknown if they are not the operator's, or if it has stopped polling them.
	if !state.Blocker.Done() || report.Deleting {
		status.Members = nil
		status.Ready = nil

		cause := report.Outcome()

		return []metav1.Condition{unknownCondition(v1alpha1.ConditionReady, cause.Reason, cause.Message)}
	}

	writeMembers(status, state, now)
	writeClusterFacts(status, state, now)

	return conditions(state, status, report)
}

func writeClusterFacts(status *v1alpha1.EtcdStatus, state State, now metav1.Time) {
	status.PeerURLTLSEnabled = new(allPeersUseTLS(state))
	status.StorageCapacity = state.Workload.largestClaim()
	status.BootstrapWithExistingCluster = joinedClusterStatus(state, now)

	// The ID in the status is evidence that the cluster has served here. The records are not: they may be a copy.
	hasServedHere := status.ClusterID != "" || state.Cluster.Quorate()
	if id := state.Intent.ClusterID; id != 0 && hasServedHere {
		status.ClusterID = id.String()
	}

	if oldest := state.Cluster.Oldest(); oldest.Minor != 0 {
		status.Version = oldest.String()
	}
}

func allPeersUseTLS(state State) bool {
	if state.Accepted == nil || state.Desired.peerTLS() == nil {
		return false
	}

	return !slices.ContainsFunc(state.Cluster.Slots, servesPeersWithoutTLS)
}

func servesPeersWithoutTLS(slot quorum.Slot) bool {
	if slot.Report == nil {
		return false
	}

	return slot.Report.PlainPeer || member.ArePlain(slot.Report.PeerURLs)
}

// lastOperation keeps its time and run ID for as long as it says the same, so that the status is not rewritten.
func lastOperation(state State, report component.Report, now metav1.Time) *v1alpha1.LastOperation {
	before := state.Etcd.Status.LastOperation

	next := &v1alpha1.LastOperation{RunID: state.RunID, LastUpdateTime: now}
	next.State, next.Description = describeOperation(report)

	// An edit starts a new operation, unless the edit is not being applied.
	isGenerationObserved := ptr.Deref(state.Etcd.Status.ObservedGeneration, 0) == state.Etcd.Generation
	hasNoNewWork := isGenerationObserved || state.Edit.AwaitsAnnotation || report.Suspended

	saysTheSame := before != nil && before.State == next.State && before.Description == next.Description
	isUnchanged := saysTheSame && hasNoNewWork

	switch {
	case report.Deleting:
		next.Type = v1alpha1.LastOperationTypeDelete
	case before == nil || isUnfinishedCreation(before):
		next.Type = v1alpha1.LastOperationTypeCreate
	case isUnchanged && before.Type == v1alpha1.LastOperationTypeCreate:
		// A creation that has succeeded stays the last operation until something else happens.
		next.Type = v1alpha1.LastOperationTypeCreate
	default:
		next.Type = v1alpha1.LastOperationTypeReconcile
	}

	if isUnchanged && before.Type == next.Type {
		return before
	}

	return next
}

func isUnfinishedCreation(operation *v1alpha1.LastOperation) bool {
	return operation.Type == v1alpha1.LastOperationTypeCreate && operation.State != v1alpha1.LastOperationStateSucceeded
}

func describeOperation(report component.Report) (v1alpha1.LastOperationState, string) {
	result := report.Outcome()

	switch {
	case report.Suspended:
		return v1alpha1.LastOperationStateRequeue, "suspended by the annotation " + v1alpha1.SuspendAnnotation
	case result.Done():
		return v1alpha1.LastOperationStateSucceeded, "the cluster matches its spec"
	case result.Blocked() || report.Err() != nil:
		return v1alpha1.LastOperationStateError, messageOf(result)
	case result.Reason == reasonAwaitingAnnotation:
		return v1alpha1.LastOperationStateRequeue, messageOf(result)
	default:
		return v1alpha1.LastOperationStateProcessing, messageOf(result)
	}
}

// lastErrors has an entry for each step that has failed or is blocked.
func lastErrors(before []v1alpha1.LastError, report component.Report, now metav1.Time) []v1alpha1.LastError {
	codePrefix := "ERR_SYNC_"
	if report.Deleting {
		codePrefix = "ERR_DELETE_"
	}

	var entries []v1alpha1.LastError

	for _, step := range report.Steps {
		if step.Err == nil && !step.Outcome.Blocked() {
			continue
		}

		entry := v1alpha1.LastError{
			Code:        codePrefix + strings.ToUpper(strings.ReplaceAll(step.Name, "-", "_")),
			Description: messageOf(step.Outcome),
			ObservedAt:  now,
		}

		if step.Err != nil {
			entry.Description = step.Err.Error()
		}

		entries = append(entries, keepFirstObservation(entry, before))
	}

	return entries
}

// keepFirstObservation returns the earlier entry for the same error, if there is one.
func keepFirstObservation(entry v1alpha1.LastError, before []v1alpha1.LastError) v1alpha1.LastError {
	for _, earlier := range before {
		if earlier.Code == entry.Code && earlier.Description == entry.Description {
			return earlier
		}
	}

	return entry
}

// messageOf adds to an outcome's message what the library cannot know: which field a claim's size comes from.
func messageOf(result outcome.Outcome) string {
	if result.Reason == component.ReasonVolumeNotExpandable {
		return "spec.storageCapacity: " + result.Message
	}

	return result.Message
}
