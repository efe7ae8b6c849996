package nodegroup

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/pods"
)

// allRoles is the order in which DorisContainer tries the containers' names.
var allRoles = []doris.Role{
	doris.FE, doris.BE, doris.CN, doris.Compute, doris.MetaService, doris.Recycler, doris.Broker,
}

// DorisContainer returns the Doris container of an existing pod or template. It searches by name, because an
// admission webhook may have put other containers first. Apache's operator uses the same names.
func DorisContainer(pod corev1.PodSpec) corev1.Container {
	for _, role := range allRoles {
		container := pods.Container(&pod, imageLayouts[role].containerName)
		if container != nil {
			return *container
		}
	}

	// In a StatefulSet that a person has written and handed over, the container may have any name.
	return pod.Containers[0]
}

// ImageOf returns the image that a pod or a template was created with. Without ImageAnnotation, the result may be
// an image that an admission webhook has rewritten.
func ImageOf(annotations map[string]string, pod corev1.PodSpec) string {
	if image := annotations[ImageAnnotation]; image != "" {
		return image
	}

	return DorisContainer(pod).Image
}

// ClaimName returns the name of the claim that a StatefulSet creates from a template for one of its pods.
func ClaimName(template, pod string) string {
	return template + "-" + pod
}
