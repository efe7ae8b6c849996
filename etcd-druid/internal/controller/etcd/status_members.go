package etcd

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

const reasonPodMissing = "PodMissing"

// writeMembers fills in status.members, and the counts that follow from it.
func writeMembers(status *v1alpha1.EtcdStatus, state State, now metav1.Time) {
	status.Members = nil
	status.Replicas = 0
	status.CurrentReplicas = 0
	status.ReadyReplicas = 0

	for _, slot := range state.Cluster.Slots {
		isOnlyALeftoverClaim := !slot.Pod.Exists && slot.Ordinal >= state.Cluster.Size()
		if isOnlyALeftoverClaim {
			continue
		}

		entry := memberStatus(state, slot, now)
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

	wanted := state.Desired.Spec.Replicas
	allServe := status.Replicas == wanted && status.ReadyReplicas == wanted

	status.Ready = new(state.Accepted != nil && allServe)
}

func memberStatus(state State, slot quorum.Slot, now metav1.Time) v1alpha1.EtcdMemberStatus {
	entry := v1alpha1.EtcdMemberStatus{Name: slot.Name, LastTransitionTime: now}
	entry.Status, entry.Reason = memberHealth(state.Cluster, slot)

	if report := slot.Report; report != nil {
		entry.Version = report.Version
		entry.SetAside = setAsideSize(report)

		if report.ID != 0 {
			entry.ID = new(report.ID.String())
		}
	}

	// etcd's member list takes precedence over what the member says about itself.
	if listed, isListed := state.Cluster.Members()[slot.Ordinal]; isListed {
		entry.ID = new(listed.ID.String())
		entry.Role = new(memberRole(listed, slot.Report))
	}

	for _, earlier := range state.Etcd.Status.Members {
		isSameHealth := earlier.Status == entry.Status && earlier.Reason == entry.Reason
		if earlier.Name == entry.Name && isSameHealth {
			entry.LastTransitionTime = earlier.LastTransitionTime
		}
	}

	return entry
}

// memberRole returns the role of an entry in etcd's member list. report is nil if the member's agent did not answer.
func memberRole(listed member.Peer, report *member.Report) v1alpha1.EtcdRole {
	if listed.Learner {
		return v1alpha1.EtcdRoleLearner
	}

	isServing := report != nil && report.Serving()
	if isServing && report.Leader {
		return v1alpha1.EtcdRoleLeader
	}

	return v1alpha1.EtcdRoleMember
}

// setAsideSize returns how much old data a volume holds, in whole mebibytes, or nil if it holds none.
func setAsideSize(report *member.Report) *resource.Quantity {
	if report.Space == nil || report.Space.SetAside <= 0 {
		return nil
	}

	mebibytes := max(report.Space.SetAside/mebibyte, 1)

	return resource.NewQuantity(mebibytes*mebibyte, resource.BinarySI)
}

// memberHealth returns a member's status and the reason for it.
func memberHealth(cluster quorum.Cluster, slot quorum.Slot) (v1alpha1.MemberHealth, string) {
	report := slot.Report
	isHealthy := cluster.Healthy(slot)
	isRunning := slot.Pod.Started && !slot.Pod.Terminating

	switch {
	case isHealthy && slot.Pod.Ready:
		return v1alpha1.MemberReady, "Serving"
	case !slot.Pod.Exists:
		return v1alpha1.MemberNotReady, reasonPodMissing
	case !isRunning || isHealthy:
		// A healthy member gets here if the kubelet has not seen it pass its probe yet.
		return v1alpha1.MemberNotReady, "ContainersNotReady"
	case report == nil && slot.Pod.UnreadyFor > cluster.NotReadyThreshold:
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
	default:
		return v1alpha1.MemberNotReady, "NotServing"
	}
}

// describeMembers returns the members' branch of the status command.
func describeMembers(etcd *v1alpha1.Etcd) []component.Branch {
	members := component.Branch{
		Text: fmt.Sprintf("Members: %d of %d ready", etcd.Status.ReadyReplicas, etcd.Spec.Replicas),
	}

	if id := etcd.Status.ClusterID; id != "" {
		members.Text += ", in cluster " + id
	}

	for _, entry := range etcd.Status.Members {
		members.Branches = append(members.Branches, component.Branch{Text: describeMember(entry)})
	}

	return []component.Branch{members}
}

func describeMember(entry v1alpha1.EtcdMemberStatus) string {
	line := "✔ " + entry.Name
	if entry.Status != v1alpha1.MemberReady {
		line = fmt.Sprintf("✘ %s is %s (%s)", entry.Name, entry.Status, entry.Reason)
	}

	if entry.Role != nil && entry.ID != nil {
		line += fmt.Sprintf(": %s %s", *entry.Role, *entry.ID)
	}

	if entry.SetAside != nil {
		line += fmt.Sprintf("; %s set aside", entry.SetAside)
	}

	return line
}
