package etcd

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

// planMembership works from the records and the status, since the command cannot reach the members.
func planMembership(s State) (effects []string) {
	cluster := s.Cluster
	size := s.Intent.Size
	running := len(s.Workload.Pods)
	switch {
	case cluster.Replicas == 0 && running > 0:
		return []string{fmt.Sprintf(
			"stops all %d members, so that the cluster no longer serves; their volumes stay", running)}
	case cluster.Replicas == 0:
		return nil
	case size == 0 && len(s.Workload.Claims) > 0:
		return []string{"starts members on the existing claims, and founds a new cluster only if all of those are empty"}
	case size == 0 && cluster.Existing != nil:
		return []string{fmt.Sprintf(
			"adds %s to the cluster at %s, one at a time, and takes its leadership; its own members stay",
			memberNames(cluster.Slots[:cluster.Replicas]), strings.Join(cluster.Existing.Endpoints, ", "))}
	case size == 0:
		if cluster.Store != nil {
			return []string{fmt.Sprintf(
				"restores the cluster from %s or, if that holds no backups, founds a new one of %s",
				cluster.Store, memberNames(cluster.Slots[:cluster.Replicas]))}
		}

		return []string{"founds a new cluster of " + memberNames(cluster.Slots[:cluster.Replicas])}
	case running == 0:
		effects = append(effects, "wakes "+memberNames(cluster.Slots[:size]))
	}

	for _, host := range cluster.Decommissioning() {
		effects = append(effects, fmt.Sprintf(
			"removes %s from the cluster for good, which cuts off any client that still uses it", host.Name))
	}

	if size < cluster.Replicas {
		effects = append(effects, fmt.Sprintf(
			"adds %s, one at a time, each first as a learner", memberNames(cluster.Slots[size:cluster.Replicas])))
	} else if size > cluster.Replicas {
		leaving := slices.Clone(cluster.Slots[cluster.Replicas:size])
		slices.Reverse(leaving)
		effects = append(effects, fmt.Sprintf(
			"removes %s, one at a time, moving the leadership away first; the volumes stay", memberNames(leaving)))
	}

	return effects
}

func planRollout(s State) []string {
	if !s.wouldRestartPods() {
		return nil
	}

	staying := slices.DeleteFunc(slices.Clone(s.Cluster.Slots[:s.Cluster.Replicas]), func(slot quorum.Slot) bool { return !slot.Pod.Exists })
	if len(staying) == 0 {
		return nil
	}

	order := quorum.RestartOrder(staying, func(slot quorum.Slot) bool {
		return slices.ContainsFunc(s.Etcd.Status.Members, func(m v1alpha1.EtcdMemberStatus) bool {
			return m.Name == slot.Name && ptr.Deref(m.Role, "") == v1alpha1.EtcdRoleLeader
		})
	})

	effect := fmt.Sprintf(
		"restarts %s, one at a time, any unhealthy member first and the leader last", memberNames(order))
	if s.Cluster.Replicas < 3 {
		effect += "; with fewer than three members, the cluster does not serve meanwhile"
	}

	return slices.Concat(s.planSnapshot(), []string{effect}, s.planPeerTLS())
}

// planBackups says so if the edit ends the backups, or sends them elsewhere.
func planBackups(s State) []string {
	before := s.beforeEdit()
	if before.Accepted == nil || !hasStore(before.Accepted.Spec) {
		return nil
	}

	old := newDesign(s.Etcd, *before.Accepted).backupConfig()
	next := s.Design.backupConfig()
	switch {
	case next == nil:
		return []string{fmt.Sprintf(
			"stops the backups, because spec.backup.store names no provider; what %s holds stays", old.Store)}
	case next.Store != old.Store:
		return []string{fmt.Sprintf(
			"stops the backups to %s, and begins them in %s, where earlier moments cannot be restored",
			old.Store, next.Store)}
	case next.DeltaPeriod == 0 && old.DeltaPeriod > 0:
		return []string{"stops the continuous backups, because spec.backup.deltaSnapshotPeriod is below 1s; only full snapshots are taken"}
	}

	return nil
}

// beforeEdit are the records without the edit, which a preview takes for accepted.
func (s State) beforeEdit() records {
	before, _ := readRecords(s.Etcd, s.Stored, s.Workload.acceptedCopy(s.Etcd))

	return before
}

func (s State) wouldRestartPods() bool {
	before := s.beforeEdit()
	if before.Accepted == nil || s.Workload.StatefulSet == nil {
		return false
	}

	running := newDesign(s.Etcd, *before.Accepted)
	running.TrustChecksum = s.Workload.StatefulSet.Spec.Template.Annotations[trustChecksumAnnotation]

	return !reflect.DeepEqual(running.podTemplate(), s.Design.podTemplate())
}

func memberNames(slots []quorum.Slot) string {
	names := make([]string, len(slots))
	for i, slot := range slots {
		names[i] = slot.Name
	}

	return strings.Join(names, ", ")
}

// describeMembers is the members' branch of the status command.
func describeMembers(etcd *v1alpha1.Etcd) []component.Branch {
	members := component.Branch{Text: fmt.Sprintf("Members: %d of %d ready", etcd.Status.ReadyReplicas, etcd.Spec.Replicas)}
	if id := etcd.Status.ClusterID; id != "" {
		members.Text += ", in cluster " + id
	}

	for _, m := range etcd.Status.Members {
		line := "✔ " + m.Name
		if m.Status != v1alpha1.MemberReady {
			line = fmt.Sprintf("✘ %s is %s (%s)", m.Name, m.Status, m.Reason)
		}

		if m.Role != nil && m.ID != nil {
			line += fmt.Sprintf(": %s %s", *m.Role, *m.ID)
		}

		if m.SetAside != nil {
			line += fmt.Sprintf("; %s set aside", m.SetAside)
		}

		members.Branches = append(members.Branches, component.Branch{Text: line})
	}

	return []component.Branch{members}
}
