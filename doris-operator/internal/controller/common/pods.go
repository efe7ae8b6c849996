package common

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/pods"
)

// leastPatience is how long any pod may stay unready before that takes a person.
const leastPatience = 6 * time.Minute

func describePod(pod *corev1.Pod, g nodegroup.Group, revision string, now time.Time) doris.Pod {
	result := doris.Pod{
		UID:         string(pod.UID),
		IP:          pod.Status.PodIP,
		Ready:       pods.IsReady(pod),
		Terminating: pod.DeletionTimestamp != nil,
		Outdated:    pod.Annotations[nodegroup.RevisionAnnotation] != revision || g.HasOtherDataDirs(pod.Annotations),
		Ephemeral:   isEphemeral(pod, g) && hasRun(pod),
		MayFound:    pod.Annotations[guardcontract.FoundAnnotation] == "true",
		Recovers:    metav1.HasAnnotation(pod.ObjectMeta, doris.RecoveryAnnotation),
	}

	result.Trouble, result.Fatal = pods.Trouble(pod)

	patience := leastPatience
	if probe := nodegroup.DorisContainer(pod.Spec).StartupProbe; probe != nil {
		patience = max(patience, time.Duration(probe.FailureThreshold)*time.Duration(probe.PeriodSeconds)*time.Second)
	}

	result.StartTime = patience
	result.StopTime = time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)) * time.Second

	since := pods.Condition(pod, corev1.PodReady).LastTransitionTime.Time
	result.Overdue = !result.Ready && now.Sub(since) > patience && now.Sub(pod.CreationTimestamp.Time) > patience

	return result
}

func lacksClaim(pod *corev1.Pod, set *appsv1.StatefulSet) bool {
	if set == nil {
		return false
	}

	for _, template := range set.Spec.VolumeClaimTemplates {
		isClaim := func(volume corev1.Volume) bool {
			return volume.Name == template.Name && volume.PersistentVolumeClaim != nil
		}
		if !slices.ContainsFunc(pod.Spec.Volumes, isClaim) {
			return true
		}
	}

	return false
}

// isEphemeral is true if a restart takes consent. It goes by the pod's own mounts, which may be those of an earlier
// spec. Choosing emptyDir is consent enough for a group-commit log, and not for the last replica of anything.
func isEphemeral(pod *corev1.Pod, g nodegroup.Group) bool {
	if g.Storage.EmptyDir && !g.HoldsReplicas() {
		return false
	}

	return len(g.UnclaimedDirs(pod)) > 0
}

// hasRun is false only if Kubernetes says that the Doris container has never started, and so holds no data.
func hasRun(pod *corev1.Pod) bool {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == nodegroup.DorisContainer(pod.Spec).Name {
			return status.State.Waiting == nil || status.RestartCount > 0 || status.LastTerminationState.Terminated != nil
		}
	}

	return pod.Spec.NodeName != ""
}
