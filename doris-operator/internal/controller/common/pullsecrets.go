package common

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/shared/pods"
)

// mayLackPullSecret is true of a pod that has never started, and was made before its template got a pull secret.
// The operator's are no part of the revision, and a pod's own list cannot change.
func mayLackPullSecret(pod *corev1.Pod, set *appsv1.StatefulSet) bool {
	if _, fatal := pods.Trouble(pod); !fatal || set == nil || hasRun(pod) {
		return false
	}

	// Its successor would be no different, if it is admission that has taken the secret away.
	if pod.Labels[appsv1.StatefulSetRevisionLabel] == set.Status.UpdateRevision {
		return false
	}

	return slices.ContainsFunc(set.Spec.Template.Spec.ImagePullSecrets, func(secret corev1.LocalObjectReference) bool {
		return !slices.Contains(pod.Spec.ImagePullSecrets, secret)
	})
}
