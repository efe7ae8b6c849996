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

// describeCluster puts what Kubernetes and the agents say into the terms of the decisions.
func (s State) describeCluster(w workload, reports quorum.Reports, now time.Time) quorum.Cluster {
	cluster := quorum.Cluster{
		Intent:   s.Intent,
		Existed:  s.Etcd.Status.ClusterID != "",
		Patience: s.Settings.EtcdMember.NotReadyThreshold.Duration,
	}

	if s.Accepted != nil {
		cluster.Replicas = int(s.Accepted.Spec.Replicas)
	}

	if after := s.Design.Spec.RecoverQuorumAfter; after != nil {
		cluster.RecoverAfter = &after.Duration
	}

	if s.Task != nil && s.Task.Result == nil {
		cluster.Task = &s.Task.Task
	}

	cluster.Existing = s.Design.existing()
	cluster.Quota = s.Design.Spec.Etcd.Quota.Value()
	cluster.Care = s.Design.care()
	cluster.Release = s.release()
	size := max(cluster.Replicas, s.Intent.Size)
	if s.Intent.Founding != nil {
		size = max(size, len(s.Intent.Founding.Tokens))
	}

	for ordinal := range maxReplicas {
		if w.Pods[ordinal] != nil || w.Claims[ordinal] != nil {
			size = max(size, ordinal+1)
		}
	}

	config := s.Design.agentConfig()
	if config.Backup != nil {
		cluster.Store = &config.Backup.Store
		cluster.SnapshotTimeout = config.Backup.FullTimeout
		cluster.BackupImage = s.sidecarImage()
		cluster.Retention = retentionOf(s.Design.GivenBackup)
	}

	cluster.PodsReturn = w.StatefulSet != nil && w.StatefulSet.DeletionTimestamp == nil

	for ordinal := range size {
		name := s.Design.podName(ordinal)
		slot := quorum.Slot{
			Ordinal:  ordinal,
			Name:     config.Name(name),
			PeerURLs: config.PeerURLs(name),
			Claim:    describeClaim(w.Claims[ordinal]),
		}

		if pod := w.Pods[ordinal]; pod != nil {
			slot.Pod = describePod(pod, w.revision(), now)
			slot.Pod.Outdated = slot.Pod.Outdated && !s.Design.updatedInPlace(pod)
			slot.Pod.OtherPeerCA = (pod.Annotations[issuedAnnotation(peerRing)] != "") != s.Design.issues(peerRing)

			if report, answered := reports[string(pod.UID)]; answered && mayAnswer(pod) {
				slot.Report = &report
				slot.Scheduled, slot.SinceDefragmented = s.Design.defragmentationTimes(report.Chores.Defragmented, now)
			}
		}

		if !slot.Pod.Exists {
			slot.Pod.UnreadyFor = s.missingFor(slot.Name, now)
		}

		slot.Pod.Name = name
		slot.Claim.Name = s.Design.claimName(ordinal)
		cluster.Slots = append(cluster.Slots, slot)
	}

	return cluster
}

// missingFor goes by the status, since a pod that does not exist has no times of its own.
func (s State) missingFor(name string, now time.Time) time.Duration {
	for _, m := range s.Etcd.Status.Members {
		if m.Name == name && m.Reason == reasonPodMissing {
			return now.Sub(m.LastTransitionTime.Time)
		}
	}

	return 0
}

func describeClaim(claim *corev1.PersistentVolumeClaim) quorum.Claim {
	if claim == nil {
		return quorum.Claim{}
	}

	return quorum.Claim{
		Bound:   claim.Spec.VolumeName != "",
		Lost:    claim.Status.Phase == corev1.ClaimLost,
		Deleted: claim.DeletionTimestamp != nil,
	}
}

func describePod(pod *corev1.Pod, revision string, now time.Time) quorum.Pod {
	result := quorum.Pod{
		Exists:      true,
		Scheduled:   pod.Spec.NodeName != "",
		Terminating: pod.DeletionTimestamp != nil,
		Started:     hasStarted(pod),
		Image:       etcdImageOf(pod.ObjectMeta, &pod.Spec),
		Sidecar:     describeSidecar(pod),
		Outdated:    revision != "" && pod.Labels[appsv1.StatefulSetRevisionLabel] != revision,
	}

	ready := pods.Condition(pod, corev1.PodReady)
	result.Ready = ready.Status == corev1.ConditionTrue && !result.Terminating
	if !result.Ready {
		since := []time.Time{pod.CreationTimestamp.Time, ready.LastTransitionTime.Time}
		if running := etcdContainerState(pod).Running; running != nil {
			since = append(since, running.StartedAt.Time)
		}

		if result.Terminating {
			since = append(since, pod.DeletionTimestamp.Time)
		}

		result.UnreadyFor = max(now.Sub(slices.MaxFunc(since, time.Time.Compare)), 0)
	}

	result.Trouble, result.Fatal = pods.Trouble(pod)

	// An order that does not parse is none, for the agent too.
	_ = json.Unmarshal([]byte(pod.Annotations[member.OrderAnnotation]), &result.Order)
	_ = json.Unmarshal([]byte(pod.Annotations[member.BackupRequestAnnotation]), &result.Request)

	return result
}

// etcdImageOf is the image that a pod or its template was rendered with. Those of version 0.1.0 have no mark of it, and
// give their container's. That is never parsed: if admission has rewritten it, it costs at most a needless snapshot.
func etcdImageOf(metadata metav1.ObjectMeta, pod *corev1.PodSpec) string {
	if image := metadata.Annotations[imageAnnotation]; image != "" {
		return image
	}

	if server := pods.Container(pod, etcdContainer); server != nil {
		return server.Image
	}

	return ""
}

func hasStarted(pod *corev1.Pod) bool { return etcdContainerState(pod).Running != nil }

// mayAnswer includes a pod whose container is about to start. The kubelet takes a second to report that
// it has, and the agent is listening by then.
func mayAnswer(pod *corev1.Pod) bool {
	waiting := etcdContainerState(pod).Waiting
	starting := waiting != nil && waiting.Reason == "PodInitializing" && pods.Condition(pod, corev1.PodInitialized).Status == corev1.ConditionTrue

	return starting || hasStarted(pod)
}

func etcdContainerState(pod *corev1.Pod) corev1.ContainerState {
	return pods.ContainerStatus(pod, etcdContainer).State
}
