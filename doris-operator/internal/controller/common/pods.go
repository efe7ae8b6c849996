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

// minStartTime is how long any pod may stay unready before it is reported as overdue.
const minStartTime = 6 * time.Minute

// dorisPod describes a pod that should have the given revision.
func (s State) dorisPod(pod *corev1.Pod, group nodegroup.Group, revision string) doris.Pod {
	set := s.workload.sets[group.Name]
	problem, isFatal := pods.Trouble(pod)

	return doris.Pod{
		UID:         string(pod.UID),
		IP:          pod.Status.PodIP,
		Ready:       pods.IsReady(pod),
		Terminating: pod.DeletionTimestamp != nil,
		Outdated:    !isUpToDate(pod.Annotations, group, revision) || mayLackPullSecret(pod, set),
		Ephemeral:   restartNeedsConsent(pod, group) && mayHaveStarted(pod),
		LacksClaim:  lacksClaim(pod, set),
		Failure:     problem,
		Fatal:       isFatal,
		Overdue:     isOverdue(pod, s.now),
		StartTime:   allowedStartTime(pod),
		StopTime:    time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)) * time.Second,
		MayFound:    pod.Annotations[guardcontract.FoundAnnotation] == "true",
		Recovers:    metav1.HasAnnotation(pod.ObjectMeta, doris.RecoveryAnnotation),
	}
}

// isFailing reports whether a pod does not run, and waiting is unlikely to help.
func isFailing(pod *corev1.Pod) bool {
	_, isFatal := pods.Trouble(pod)

	return isFatal
}

// allowedStartTime is the time that the pod's own startup probe gives it.
func allowedStartTime(pod *corev1.Pod) time.Duration {
	probe := nodegroup.DorisContainer(pod.Spec).StartupProbe
	if probe == nil {
		return minStartTime
	}

	period := time.Duration(probe.PeriodSeconds) * time.Second

	return max(minStartTime, time.Duration(probe.FailureThreshold)*period)
}

// isOverdue reports whether a pod has been unready for longer than it may take to start.
func isOverdue(pod *corev1.Pod, now time.Time) bool {
	if pods.IsReady(pod) {
		return false
	}

	allowed := allowedStartTime(pod)
	unreadyFor := now.Sub(pods.Condition(pod, corev1.PodReady).LastTransitionTime.Time)

	// A new pod has no Ready condition yet, so its age counts too.
	age := now.Sub(pod.CreationTimestamp.Time)

	return unreadyFor > allowed && age > allowed
}

// lacksClaim reports whether the StatefulSet has a claim template that it did not have when it created the pod.
func lacksClaim(pod *corev1.Pod, set *appsv1.StatefulSet) bool {
	if set == nil {
		return false
	}

	for _, template := range set.Spec.VolumeClaimTemplates {
		hasClaim := slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
			return volume.Name == template.Name && volume.PersistentVolumeClaim != nil
		})
		if !hasClaim {
			return true
		}
	}

	return false
}

// restartNeedsConsent reports whether deleting the pod erases data that the user has not agreed to lose. It looks at
// the pod's own mounts, which may be those of an earlier spec.
func restartNeedsConsent(pod *corev1.Pod, group nodegroup.Group) bool {
	// Choosing emptyDir is consent to lose a group-commit log. It is not consent to lose what may be the last replica
	// of a tablet or of the metadata.
	if group.Storage.EmptyDir && !group.HoldsReplicas() {
		return false
	}

	return len(group.EphemeralDirs(pod)) > 0
}

// mayHaveStarted is false only if Kubernetes shows that the Doris container has never run. The pod then has no data.
func mayHaveStarted(pod *corev1.Pod) bool {
	containerName := nodegroup.DorisContainer(pod.Spec).Name

	for _, status := range pod.Status.ContainerStatuses {
		if status.Name != containerName {
			continue
		}

		hasRunBefore := status.RestartCount > 0 || status.LastTerminationState.Terminated != nil

		return hasRunBefore || status.State.Waiting == nil
	}

	// The kubelet may have started the container without having reported it yet.
	return pod.Spec.NodeName != ""
}

// mayLackPullSecret reports whether a pod cannot start, and was created before its template got a pull secret.
//
// Such a pod has to be replaced, because a pod's pull secrets cannot change. Its revision does not show that, since
// the operator's own pull secrets are not part of the revision.
func mayLackPullSecret(pod *corev1.Pod, set *appsv1.StatefulSet) bool {
	if set == nil || !isFailing(pod) || mayHaveStarted(pod) {
		return false
	}

	// If the pod is from the current template, an admission webhook has removed the secret. It would do so again.
	if isFromCurrentTemplate(pod, set) {
		return false
	}

	for _, secret := range set.Spec.Template.Spec.ImagePullSecrets {
		if !slices.Contains(pod.Spec.ImagePullSecrets, secret) {
			return true
		}
	}

	return false
}

// isFromCurrentTemplate reports whether the pod was created from the StatefulSet's current template. It compares the
// StatefulSet controller's own revisions, not those of the operator.
func isFromCurrentTemplate(pod *corev1.Pod, set *appsv1.StatefulSet) bool {
	return pod.Labels[appsv1.StatefulSetRevisionLabel] == set.Status.UpdateRevision
}
