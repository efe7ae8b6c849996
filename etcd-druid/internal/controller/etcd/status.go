package etcd

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

const reasonPodMissing = "PodMissing"

// writeStatus fills in the fields that Gardener's clients read, and returns the kind's own conditions.
func writeStatus(etcd *v1alpha1.Etcd, s State, report component.Report) []metav1.Condition {
	status := &etcd.Status
	before := s.Etcd.Status
	d := s.Design
	now := metav1.NewTime(report.Now).Rfc3339Copy()

	if s.Edit.Gated {
		// Gardener's clients take this field to mean that the edit has been applied.
		status.ObservedGeneration = before.ObservedGeneration
	}

	status.LastOperation = lastOperation(s, report, now)
	status.LastErrors = lastErrors(before.LastErrors, report, now)
	status.Etcd = &v1alpha1.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "StatefulSet", Name: d.Name}
	status.Selector = new(d.memberLabels().String())
	status.LabelSelector = &metav1.LabelSelector{MatchLabels: d.memberLabels()}
	if !s.Obstacle.Done() || report.Deleting {
		// The members are not ours to judge, or are no longer watched.
		status.Members = nil
		status.Ready = nil
		unknown := report.Outcome()

		return []metav1.Condition{{
			Type:    v1alpha1.ConditionReady,
			Status:  metav1.ConditionUnknown,
			Reason:  unknown.Reason,
			Message: unknown.Message,
		}}
	}

	status.Members = nil
	status.Replicas = 0
	status.CurrentReplicas = 0
	status.ReadyReplicas = 0
	for _, slot := range s.Cluster.Slots {
		if !slot.Pod.Exists && slot.Ordinal >= s.Cluster.Size() {
			continue
		}

		entry := memberStatus(s.Cluster, slot, before.Members, now)
		status.Members = append(status.Members, entry)
		if slot.Pod.Exists {
			status.Replicas++
		}

		if slot.Pod.Exists && !slot.Pod.Outdated {
			status.CurrentReplicas++
		}

		if entry.Status == v1alpha1.MemberReady {
			status.ReadyReplicas++
		}
	}

	status.Ready = new(s.Accepted != nil && status.Replicas == d.Spec.Replicas && status.ReadyReplicas == d.Spec.Replicas)
	status.PeerURLTLSEnabled = new(s.Accepted != nil && d.peerSecurity() != nil && !slices.ContainsFunc(s.Cluster.Slots, listensPlainly))
	status.StorageCapacity = s.Workload.largestClaim()

	// The ID also shows that the cluster has served here, which records that may be a copy do not.
	if id := s.Intent.ClusterID; id != 0 && (status.ClusterID != "" || s.Cluster.Quorate()) {
		status.ClusterID = id.String()
	}

	if oldest := s.Cluster.Oldest(); oldest.Minor != 0 {
		status.Version = oldest.String()
	}

	status.BootstrapWithExistingCluster = joinedCluster(s, now)

	return conditions(s, status, report)
}

func listensPlainly(slot quorum.Slot) bool {
	return slot.Report != nil && (slot.Report.PlainPeer || member.ArePlain(slot.Report.PeerURLs))
}

func memberStatus(
	cluster quorum.Cluster, slot quorum.Slot, before []v1alpha1.EtcdMemberStatus, now metav1.Time,
) v1alpha1.EtcdMemberStatus {
	result := v1alpha1.EtcdMemberStatus{Name: slot.Name, LastTransitionTime: now}
	result.Status, result.Reason = memberHealth(cluster, slot)
	if entry, listed := cluster.Members()[slot.Ordinal]; listed {
		result.ID = new(entry.ID.String())
		result.Role = new(v1alpha1.EtcdRoleMember)
		if entry.Learner {
			result.Role = new(v1alpha1.EtcdRoleLearner)
		} else if slot.Report != nil && slot.Report.Leader && slot.Report.Serving() {
			result.Role = new(v1alpha1.EtcdRoleLeader)
		}
	} else if slot.Report != nil && slot.Report.ID != 0 {
		result.ID = new(slot.Report.ID.String())
	}

	if slot.Report != nil {
		result.Version = slot.Report.Version
	}

	if slot.Report != nil && slot.Report.Space != nil && slot.Report.Space.SetAside > 0 {
		mebibytes := max(slot.Report.Space.SetAside>>20, 1)
		result.SetAside = resource.NewQuantity(mebibytes<<20, resource.BinarySI)
	}

	for _, old := range before {
		if old.Name == result.Name && old.Status == result.Status && old.Reason == result.Reason {
			result.LastTransitionTime = old.LastTransitionTime
		}
	}

	return result
}

func memberHealth(cluster quorum.Cluster, slot quorum.Slot) (v1alpha1.MemberHealth, string) {
	report := slot.Report
	switch {
	case cluster.Healthy(slot) && slot.Pod.Ready:
		return v1alpha1.MemberReady, "Serving"
	case !slot.Pod.Exists:
		return v1alpha1.MemberNotReady, reasonPodMissing
	case !slot.Pod.Started || slot.Pod.Terminating || cluster.Healthy(slot):
		return v1alpha1.MemberNotReady, "ContainersNotReady"
	case report == nil && slot.Pod.UnreadyFor > cluster.Patience:
		return v1alpha1.MemberNotReady, "UnknownGracePeriodExceeded"
	case report == nil:
		return v1alpha1.MemberUnknown, "Unreachable"
	case report.Volume == member.VolumeDamaged:
		return v1alpha1.MemberNotReady, "DataDamaged"
	case report.Volume == member.VolumeEmpty:
		return v1alpha1.MemberNotReady, "VolumeEmpty"
	case report.Chores.Busy == member.Defragment:
		return v1alpha1.MemberNotReady, "Defragmenting"
	case report.Learner:
		return v1alpha1.MemberNotReady, "CatchingUp"
	}

	return v1alpha1.MemberNotReady, "NotServing"
}

// largestClaim is the size below which spec.storageCapacity cannot go.
func (w workload) largestClaim() (largest *resource.Quantity) {
	for ordinal := range maxReplicas {
		claim := w.Claims[ordinal]
		if claim != nil && (largest == nil || claim.Spec.Resources.Requests.Storage().Cmp(*largest) > 0) {
			largest = claim.Spec.Resources.Requests.Storage()
		}
	}

	return largest
}

// lastOperation keeps its time and run ID for as long as it says the same.
func lastOperation(s State, report component.Report, now metav1.Time) *v1alpha1.LastOperation {
	before := s.Etcd.Status.LastOperation
	next := v1alpha1.LastOperation{Type: v1alpha1.LastOperationTypeReconcile, RunID: s.RunID, LastUpdateTime: now}
	result := nameTheField(report.Outcome())
	next.Description = result.Message
	switch {
	case report.Suspended:
		next.State = v1alpha1.LastOperationStateRequeue
		next.Description = "suspended by the annotation " + v1alpha1.SuspendAnnotation
	case result.Done():
		next.State = v1alpha1.LastOperationStateSucceeded
		next.Description = "the cluster matches its spec"
	case result.Blocked() || report.Err() != nil:
		next.State = v1alpha1.LastOperationStateError
	case result.Reason == reasonAwaiting:
		next.State = v1alpha1.LastOperationStateRequeue
	default:
		next.State = v1alpha1.LastOperationStateProcessing
	}

	sameGeneration := ptr.Deref(s.Etcd.Status.ObservedGeneration, 0) == s.Etcd.Generation || s.Edit.Gated
	unchanged := before != nil && before.State == next.State && before.Description == next.Description && (sameGeneration || report.Suspended)
	switch {
	case report.Deleting:
		next.Type = v1alpha1.LastOperationTypeDelete
	case before == nil || before.Type == v1alpha1.LastOperationTypeCreate && (unchanged || before.State != v1alpha1.LastOperationStateSucceeded):
		next.Type = v1alpha1.LastOperationTypeCreate
	}

	if unchanged && before.Type == next.Type {
		return before
	}

	return &next
}

func lastErrors(before []v1alpha1.LastError, report component.Report, now metav1.Time) (result []v1alpha1.LastError) {
	for _, step := range report.Steps {
		next := v1alpha1.LastError{Code: "ERR_SYNC_", Description: nameTheField(step.Outcome).Message, ObservedAt: now}
		if report.Deleting {
			next.Code = "ERR_DELETE_"
		}

		next.Code += strings.ToUpper(strings.ReplaceAll(step.Name, "-", "_"))
		if step.Err != nil {
			next.Description = step.Err.Error()
		} else if !step.Outcome.Blocked() {
			continue
		}

		i := slices.IndexFunc(before, func(old v1alpha1.LastError) bool { return old.Code == next.Code && old.Description == next.Description })
		if i >= 0 {
			next = before[i]
		}

		result = append(result, next)
	}

	return result
}
