package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Pods has the settings of one workload's pods. A change restarts the pods.
type Pods struct {
	// Labels for the pods. The label app is set by the operator, and cannot be changed.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations for the pods.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
	// Requests and limits of each container. By default a driver's containers request 10m and 128Mi.
	// +optional
	Resources *Resources `json:"resources,omitempty"`
	// Requests and limits for single containers, by name. For those containers, they replace resources.
	// +optional
	// +kubebuilder:validation:MaxProperties=9
	// +kubebuilder:validation:XValidation:rule="self.all(name, name in ['csi-rbdplugin', 'csi-cephfsplugin', 'csi-provisioner', 'csi-attacher', 'csi-resizer', 'csi-snapshotter', 'csi-driver-registrar', 'csi-addons', 'console'])",message="the containers are csi-rbdplugin, csi-cephfsplugin, csi-provisioner, csi-attacher, csi-resizer, csi-snapshotter, csi-driver-registrar, csi-addons and console"
	ContainerResources map[string]Resources `json:"containerResources,omitempty"`
	// Secrets with which to pull the images. By default, those of the chart are used.
	// +optional
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// Labels that a pod's node must have.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// The pods' tolerations.
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// The pods' affinity.
	// +optional
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// How the pods spread over zones or nodes. By default a driver's provisioners prefer different nodes.
	// +optional
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
	// The pods' PriorityClass. An empty string means none. By default provisioners are system-cluster-critical, and
	// node plugins are system-node-critical.
	// +optional
	PriorityClassName *string `json:"priorityClassName,omitempty"`
}

// Resources are the requests and limits of one container.
type Resources struct {
	// What the scheduler reserves for the container.
	// +optional
	Requests corev1.ResourceList `json:"requests,omitempty"`
	// The most that the container may use.
	// +optional
	Limits corev1.ResourceList `json:"limits,omitempty"`
}
