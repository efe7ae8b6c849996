package etcd

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/pki"
)

// The functions in this file write the warnings and effects that the render and plan commands print. Those commands
// cannot reach the members, so they work from the records and the status.

// minMembersForRestart is the size of the smallest cluster that keeps its quorum while one member restarts.
const minMembersForRestart = 3

// review returns the warnings about a manifest, or the reason why the operator would refuse it.
func review(state State) ([]string, error) {
	if !state.Blocker.Done() {
		return nil, errors.New(state.Blocker.Message)
	}

	if len(state.Edit.Problems) > 0 {
		return nil, errors.New(invalid.Describe(state.Edit.Problems))
	}

	var warnings []string

	for _, problem := range state.certificateProblems() {
		warnings = append(warnings, invalid.Sentence(problem))
	}

	if state.Edit.AwaitsAnnotation {
		warnings = append(warnings, fmt.Sprintf(
			"unless the operator auto-reconciles, the edit waits for the annotation %s=%s",
			v1alpha1.OperationAnnotation, v1alpha1.OperationReconcile))
	}

	return append(warnings, describeReplacedImages(*state.Accepted)...), nil
}

func planMembership(state State) []string {
	cluster := state.Cluster
	size := state.Intent.Size
	runningPods := len(state.Workload.Pods)

	switch {
	case cluster.Replicas == 0 && runningPods > 0:
		return []string{fmt.Sprintf(
			"stops all %d members, so that the cluster no longer serves; their volumes stay", runningPods)}
	case cluster.Replicas == 0:
		return nil
	case size == 0:
		return []string{planFirstStart(state)}
	}

	var effects []string

	if runningPods == 0 {
		effects = append(effects, "wakes "+namesOf(cluster.Slots[:size]))
	}

	for _, host := range cluster.Decommissioning() {
		effects = append(effects, fmt.Sprintf(
			"removes %s from the cluster for good, which cuts off any client that still uses it", host.Name))
	}

	if size < cluster.Replicas {
		joining := cluster.Slots[size:cluster.Replicas]
		effects = append(effects, fmt.Sprintf("adds %s, one at a time, each first as a learner", namesOf(joining)))
	}

	if size > cluster.Replicas {
		leaving := slices.Clone(cluster.Slots[cluster.Replicas:size])
		slices.Reverse(leaving)

		effects = append(effects, fmt.Sprintf(
			"removes %s, one at a time, moving the leadership away first; the volumes stay", namesOf(leaving)))
	}

	return effects
}

func planFirstStart(state State) string {
	cluster := state.Cluster
	members := namesOf(cluster.Slots[:cluster.Replicas])

	switch {
	case len(state.Workload.Claims) > 0:
		return "starts members on the existing claims, and founds a new cluster only if all of those are empty"
	case cluster.Existing != nil:
		return fmt.Sprintf(
			"adds %s to the cluster at %s, one at a time, and takes its leadership; its own members stay",
			members, strings.Join(cluster.Existing.Endpoints, ", "))
	case cluster.Store != nil:
		return fmt.Sprintf(
			"restores the cluster from %s or, if that holds no backups, founds a new one of %s", cluster.Store, members)
	default:
		return "founds a new cluster of " + members
	}
}

func planRollout(state State) []string {
	if !editRestartsPods(state) {
		return nil
	}

	var restarting []quorum.Slot

	for _, slot := range state.Cluster.Slots[:state.Cluster.Replicas] {
		if slot.Pod.Exists {
			restarting = append(restarting, slot)
		}
	}

	if len(restarting) == 0 {
		return nil
	}

	order := quorum.RestartOrder(restarting, func(slot quorum.Slot) bool {
		return isLeaderInStatus(state.Etcd, slot.Name)
	})

	restarts := fmt.Sprintf(
		"restarts %s, one at a time, any unhealthy member first and the leader last", namesOf(order))
	if state.Cluster.Replicas < minMembersForRestart {
		restarts += "; with fewer than three members, the cluster does not serve meanwhile"
	}

	return slices.Concat(planUpgrade(state), []string{restarts}, planPeerTLS(state))
}

func isLeaderInStatus(etcd *v1alpha1.Etcd, memberName string) bool {
	return slices.ContainsFunc(etcd.Status.Members, func(entry v1alpha1.EtcdMemberStatus) bool {
		return entry.Name == memberName && ptr.Deref(entry.Role, "") == v1alpha1.EtcdRoleLeader
	})
}

// clusterBeforeEdit returns what the stored records ask for, or nil if no spec has been accepted.
// In a preview, state.Accepted already includes the edit.
func clusterBeforeEdit(state State) *desiredCluster {
	// review has refused damaged records.
	stored, _ := readRecords(state.Etcd, state.RawRecords, state.Workload.acceptedCopy(state.Etcd))
	if stored.Accepted == nil {
		return nil
	}

	return new(newDesiredCluster(state.Etcd, *stored.Accepted))
}

func editRestartsPods(state State) bool {
	before := clusterBeforeEdit(state)
	set := state.Workload.StatefulSet

	if before == nil || set == nil {
		return false
	}

	before.TrustChecksum = set.Spec.Template.Annotations[trustChecksumAnnotation]

	return !hasSamePods(*before, state.Desired)
}

func planUpgrade(state State) []string {
	release := state.etcdRelease()
	if !state.isMinorUpgradeTo(release.Version) {
		return nil
	}

	upgrade := fmt.Sprintf(
		"upgrades etcd from 3.%d to 3.%d, which cannot be undone once the last member has restarted",
		state.runningVersion().Minor, release.Version.Minor)

	skipsSnapshot := release.ID == ""
	if skipsSnapshot {
		return []string{upgrade}
	}

	return []string{"takes a snapshot, and " + upgrade}
}

func planPeerTLS(state State) []string {
	if state.Desired.Defaults.PeerMigration == trustBothCAs {
		return []string{
			"then changes to the certificates of spec.etcd.peerUrlTls, which restarts each member twice more",
		}
	}

	isEnabled := state.Etcd.Status.PeerURLTLSEnabled
	isKnownToBeOff := isEnabled != nil && !*isEnabled
	turnsTLSOn := isKnownToBeOff && state.Desired.peerTLS() != nil

	if turnsTLSOn && state.Intent.Size > 1 {
		return []string{"then turns TLS on between the members, one at a time, which restarts each once more"}
	}

	return nil
}

func planRotation(state State) []string {
	for _, step := range dueKeyringSteps(state) {
		if step == pki.Introduce {
			return []string{fmt.Sprintf(
				"rotates the CAs in three stages, at least %s apart; each restarts every member, one at a time",
				state.Desired.Spec.Certificates.Overlap.Duration)}
		}
	}

	return nil
}

// planBackups says so if the edit ends the backups, or sends them elsewhere.
func planBackups(state State) []string {
	before := clusterBeforeEdit(state)
	if before == nil || !hasStore(before.Spec) {
		return nil
	}

	old := before.backupConfig()
	next := state.Desired.backupConfig()

	switch {
	case next == nil:
		return []string{fmt.Sprintf(
			"stops the backups, because spec.backup.store names no provider; what %s holds stays", old.Store)}
	case next.Store != old.Store:
		return []string{fmt.Sprintf(
			"stops the backups to %s, and begins them in %s, where earlier moments cannot be restored",
			old.Store, next.Store)}
	case next.DeltaPeriod == 0 && old.DeltaPeriod > 0:
		return []string{"stops the continuous backups, because spec.backup.deltaSnapshotPeriod is below 1s; " +
			"only full snapshots are taken"}
	default:
		return nil
	}
}

// namesOf lists the members of the slots, with commas between them.
func namesOf(slots []quorum.Slot) string {
	names := make([]string, len(slots))
	for i, slot := range slots {
		names[i] = slot.Name
	}

	return strings.Join(names, ", ")
}
