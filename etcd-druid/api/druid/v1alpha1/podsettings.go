package v1alpha1

import corev1 "k8s.io/api/core/v1"

// PodSettings adapt the pods that the operator creates to the rules of their namespace and nodes.
type PodSettings struct {
	// More annotations for the pods. They override the annotations with which the operator asks a service mesh for a
	// native sidecar.
	// +optional
	PodAnnotations map[string]string `json:"podAnnotations,omitempty"`
	// Secrets in this namespace for pulling the pods' images. The default is the Secrets that the operator's chart
	// names.
	// +optional
	// +listType=atomic
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// Annotations for a ServiceAccount that the operator creates for the pods, such as those of a cloud identity.
	// +optional
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`
	// Which nodes the pods may run on.
	// +optional
	SchedulingConstraints SchedulingConstraints `json:"schedulingConstraints,omitzero"`
	// PriorityClass of the pods.
	// +optional
	PriorityClassName string `json:"priorityClassName,omitempty"`
}
