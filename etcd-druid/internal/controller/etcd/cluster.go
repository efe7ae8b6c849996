package etcd

import (
	"encoding/json"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/pods"
)

// describeCluster translates what Kubernetes and the agents report into the terms of package quorum.
func describeCluster(state State) quorum.Cluster {
	desired := state.Desired
	set := state.Workload.StatefulSet

	cluster := quorum.Cluster{
		Intent:            state.Intent,
		Existed:           state.Etcd.Status.ClusterID != "",
		NotReadyThreshold: state.Settings.Etcd.EtcdMember.NotReadyThreshold.Duration,
		Existing:          desired.clusterToJoin(),
		Quota:             desired.Spec.Etcd.Quota.Value(),
		Maintenance:       desired.upkeepSettings(),
		Release:           state.etcdRelease(),
		HasStatefulSet:    set != nil && set.DeletionTimestamp == nil,
	}

	if state.Accepted != nil {
		cluster.Replicas = int(state.Accepted.Spec.Replicas)
	}

	if after := desired.Spec.RecoverQuorumAfter; after != nil {
		cluster.RecoverAfter = &after.Duration
	}

	if assignment := state.Assignment; assignment != nil && assignment.Result == nil {
		cluster.Task = &assignment.Task
	}

	agentConfig := desired.agentConfig()
	if backup := agentConfig.Backup; backup != nil {
		cluster.Store = &backup.Store
		cluster.SnapshotTimeout = backup.FullTimeout
		cluster.BackupImage = state.newerSidecarImage()
		cluster.Retention = retentionOf(desired.BackupAsWritten)
	}

	for ordinal := range countSlots(state, cluster.Replicas) {
		cluster.Slots = append(cluster.Slots, describeSlot(state, agentConfig, ordinal))
	}

	return cluster
}

// countSlots returns enough slots for every member, pod and claim that exists or should exist. A slot is one ordinal
// of the StatefulSet.
func countSlots(state State, replicas int) int {
	count := max(replicas, state.Intent.Size)

	if founding := state.Intent.Founding; founding != nil {
		count = max(count, len(founding.Tokens))
	}

	for ordinal := range state.Workload.Pods {
		count = max(count, ordinal+1)
	}

	for ordinal := range state.Workload.Claims {
		count = max(count, ordinal+1)
	}

	return count
}

func describeSlot(state State, agentConfig member.Config, ordinal int) quorum.Slot {
	desired := state.Desired
	podName := desired.podName(ordinal)

	slot := quorum.Slot{
		Ordinal:  ordinal,
		Name:     agentConfig.Name(podName),
		PeerURLs: agentConfig.PeerURLs(podName),
		Claim:    describeClaim(desired.claimName(ordinal), state.Workload.Claims[ordinal]),
	}

	pod := state.Workload.Pods[ordinal]
	if pod == nil {
		slot.Pod = quorum.Pod{Name: podName, UnreadyFor: podMissingFor(state, slot.Name)}

		return slot
	}

	slot.Pod = describePod(state, pod)

	if report, hasAnswered := state.Reports[string(pod.UID)]; hasAnswered && agentMayAnswer(pod) {
		slot.Report = &report

		last := report.Chores.Defragmented
		slot.DefragmentationDue, slot.SinceDefragmented = desired.defragmentationTimes(last, state.Now)
	}

	return slot
}

// podMissingFor returns how long a member has had no pod. It reads the Etcd's status, because a pod that does not
// exist has no timestamps.
func podMissingFor(state State, memberName string) time.Duration {
	for _, status := range state.Etcd.Status.Members {
		if status.Name == memberName && status.Reason == reasonPodMissing {
			return state.Now.Sub(status.LastTransitionTime.Time)
		}
	}

	return 0
}

func describeClaim(name string, claim *corev1.PersistentVolumeClaim) quorum.Claim {
	if claim == nil {
		return quorum.Claim{Name: name}
	}

	return quorum.Claim{
		Name:    name,
		Bound:   claim.Spec.VolumeName != "",
		Lost:    claim.Status.Phase == corev1.ClaimLost,
		Deleted: claim.DeletionTimestamp != nil,
	}
}

func describePod(state State, pod *corev1.Pod) quorum.Pod {
	isTerminating := pod.DeletionTimestamp != nil
	passesProbe := pods.Condition(pod, corev1.PodReady).Status == corev1.ConditionTrue
	usesIssuedPeerCA := pod.Annotations[issuedAnnotation(peerCA)] != ""

	described := quorum.Pod{
		Name:        pod.Name,
		Exists:      true,
		Scheduled:   pod.Spec.NodeName != "",
		Terminating: isTerminating,
		Started:     hasStarted(pod),
		Ready:       passesProbe && !isTerminating,
		Outdated:    isOutdated(state, pod),
		OtherPeerCA: usesIssuedPeerCA != state.Desired.issues(peerCA),
		Sidecar:     describeSidecar(pod),
		Image:       renderedEtcdImage(pod.ObjectMeta, &pod.Spec),
	}

	if !described.Ready {
		described.UnreadyFor = max(state.Now.Sub(unreadySince(pod)), 0)
	}

	described.Problem, described.Fatal = pods.Trouble(pod)

	// An annotation that does not parse counts as no order. The agent treats it the same way.
	_ = json.Unmarshal([]byte(pod.Annotations[member.OrderAnnotation]), &described.Order)
	_ = json.Unmarshal([]byte(pod.Annotations[member.BackupRequestAnnotation]), &described.Request)

	return described
}

// isOutdated reports whether the pod has to restart in order to match the StatefulSet.
func isOutdated(state State, pod *corev1.Pod) bool {
	revision := state.Workload.updateRevision()
	if revision == "" || pod.Labels[appsv1.StatefulSetRevisionLabel] == revision {
		return false
	}

	return !state.Desired.isUpdatedInPlace(pod)
}

// unreadySince returns when an unready pod was last created, started, deleted or found unready. Each of these events
// starts its time to become ready, or to stop, again.
func unreadySince(pod *corev1.Pod) time.Time {
	events := []time.Time{
		pod.CreationTimestamp.Time,
		pods.Condition(pod, corev1.PodReady).LastTransitionTime.Time,
	}

	if running := etcdContainerState(pod).Running; running != nil {
		events = append(events, running.StartedAt.Time)
	}

	if pod.DeletionTimestamp != nil {
		events = append(events, pod.DeletionTimestamp.Time)
	}

	return slices.MaxFunc(events, time.Time.Compare)
}

// renderedEtcdImage returns the image of etcd that a pod or a pod template was rendered with.
//
// Legacy pods have no annotation for it, so their container's image is used. Admission may have rewritten that one.
// It is only compared and never parsed, so a rewrite costs at most one needless snapshot.
func renderedEtcdImage(metadata metav1.ObjectMeta, pod *corev1.PodSpec) string {
	if image := metadata.Annotations[imageAnnotation]; image != "" {
		return image
	}

	if container := pods.Container(pod, etcdContainer); container != nil {
		return container.Image
	}

	return ""
}

func hasStarted(pod *corev1.Pod) bool {
	return etcdContainerState(pod).Running != nil
}

// agentMayAnswer reports whether the etcd container runs, or is about to start. The kubelet takes a second to report
// the start, and by then the agent is listening.
func agentMayAnswer(pod *corev1.Pod) bool {
	if hasStarted(pod) {
		return true
	}

	waiting := etcdContainerState(pod).Waiting
	if waiting == nil || waiting.Reason != "PodInitializing" {
		return false
	}

	return pods.Condition(pod, corev1.PodInitialized).Status == corev1.ConditionTrue
}

func etcdContainerState(pod *corev1.Pod) corev1.ContainerState {
	return pods.ContainerStatus(pod, etcdContainer).State
}
