package podspec

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/pods"
)

// NonRootID is the user and group of the operator's pods, unless the platform assigns them.
const NonRootID = 65532

// Security has a pod run as that user and group.
func Security(id int64) *corev1ac.PodSecurityContextApplyConfiguration {
	return AssignedSecurity().WithRunAsNonRoot(id != 0).WithRunAsUser(id).WithRunAsGroup(id).WithFSGroup(id)
}

// AssignedSecurity leaves the user and the groups to a platform that refuses any but its own.
func AssignedSecurity() *corev1ac.PodSecurityContextApplyConfiguration {
	return corev1ac.PodSecurityContext().
		WithRunAsNonRoot(true).
		WithSeccompProfile(corev1ac.SeccompProfile().WithType(corev1.SeccompProfileTypeRuntimeDefault))
}

// Annotations prepare a pod for injected containers: a mesh's proxy starts first and stops last, and kubectl shows the main one.
func Annotations(mainContainer string) map[string]string {
	annotations := pods.MeshAnnotations()
	annotations["kubectl.kubernetes.io/default-container"] = mainContainer

	return annotations
}

// Schedule copies the constraints into a pod.
func Schedule(pod *corev1ac.PodSpecApplyConfiguration, constraints v1alpha1.SchedulingConstraints) {
	pod.NodeSelector = constraints.NodeSelector
	pod.Affinity = convert[*corev1ac.AffinityApplyConfiguration](constraints.Affinity)
	pod.Tolerations = convert[[]corev1ac.TolerationApplyConfiguration](constraints.Tolerations)
	pod.TopologySpreadConstraints = convert[[]corev1ac.TopologySpreadConstraintApplyConfiguration](constraints.TopologySpreadConstraints)
}

// PullWith gives a pod its pull secrets.
func PullWith(pod *corev1ac.PodSpecApplyConfiguration, secrets []corev1.LocalObjectReference) {
	seen := map[string]bool{}

	for _, secret := range secrets {
		// An apply fails on a name that is there twice.
		if !seen[secret.Name] {
			pod.WithImagePullSecrets(corev1ac.LocalObjectReference().WithName(secret.Name))
		}

		seen[secret.Name] = true
	}
}

// convert moves a value of an API type into its apply configuration.
func convert[To any](from any) (to To) {
	data, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(data, &to)
	}

	if err != nil {
		panic(fmt.Sprintf("%T and %T have different JSON forms: %v", from, to, err))
	}

	return to
}
