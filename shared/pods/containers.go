package pods

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Container finds a container by its name, since admission may put others in front of it. It is nil if there is none.
func Container(pod *corev1.PodSpec, name string) *corev1.Container {
	for i := range pod.Containers {
		if pod.Containers[i].Name == name {
			return &pod.Containers[i]
		}
	}

	return nil
}

// ContainerStatus returns the status of the container or init container of that name, or the zero value.
func ContainerStatus(pod *corev1.Pod, name string) corev1.ContainerStatus {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if status.Name == name {
			return status
		}
	}

	return corev1.ContainerStatus{}
}

// MeshAnnotations ask Istio and Linkerd to inject their proxy as a native sidecar, if they inject one at all.
// The kubelet starts that before the pod's own containers, stops it after them, and lets a Job end in spite of it.
func MeshAnnotations() map[string]string {
	return map[string]string{
		"sidecar.istio.io/nativeSidecar": "true",
		// Linkerd has renamed its annotation with each step towards stability.
		"config.alpha.linkerd.io/proxy-enable-native-sidecar": "true",
		"config.beta.linkerd.io/proxy-enable-native-sidecar":  "true",
		"config.linkerd.io/proxy-enable-native-sidecar":       "true",
	}
}
