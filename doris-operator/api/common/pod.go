package common

import corev1 "k8s.io/api/core/v1"

// Placement holds the resource and scheduling fields of any pod, including FoundationDB's.
type Placement struct {
	corev1.ResourceRequirements `json:",inline"`

	// Secrets with which to pull the images.
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// Labels that a pod's node must have.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// The pods' affinity.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// The pods' tolerations.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// How the pods spread over zones or nodes.
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
	// The pods' PriorityClass.
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// Annotations for the pods.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Nodes holds the fields that every group of Doris pods has.
//
// +kubebuilder:validation:XValidation:rule=`has(self.image) && size(self.image) > 0`,message="is missing; name a Doris image",fieldPath=".image"
type Nodes struct {
	Placement `json:",inline"`

	// Number of nodes. In a scale-in, nodes are removed from Doris before their pods are deleted.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10000
	Replicas *int32 `json:"replicas,omitempty"`
	// The Doris image. A change restarts one pod at a time.
	Image string `json:"image,omitempty"`
	// Environment variables for the Doris container. They override those that the operator sets.
	EnvVars []corev1.EnvVar `json:"envVars,omitempty"`
	// Entries for the pods' /etc/hosts.
	HostAliases []corev1.HostAlias `json:"hostAliases,omitempty"`
	// The pods' security context.
	SecurityContext *corev1.PodSecurityContext `json:"securityContext,omitempty"`
	// The Doris container's security context.
	ContainerSecurityContext *corev1.SecurityContext `json:"containerSecurityContext,omitempty"`
	// The pods' ServiceAccount.
	ServiceAccount string `json:"serviceAccount,omitempty"`
}

// Startup says how a group's pods are prepared and probed.
type Startup struct {
	// Seconds that a node may take to start. Less than 360 counts as 360.
	// +kubebuilder:validation:Minimum=0
	StartTimeout int32 `json:"startTimeout,omitempty"`
	// Seconds that one liveness probe may take; 180 if unset.
	// +kubebuilder:validation:Minimum=0
	LiveTimeout int32 `json:"liveTimeout,omitempty"`
	// Timing of the readiness probe.
	ReadinessProbePolicy *ProbePolicy `json:"readinessProbePolicy,omitempty"`
	// A privileged init container that runs before Doris starts.
	SystemInitialization *SystemInitialization `json:"systemInitialization,omitempty"`
	// Secrets to mount in the Doris container.
	Secrets []SecretMount `json:"secrets,omitempty"`
}

// ProbePolicy is a probe's timing.
type ProbePolicy struct {
	// Failures in a row that make a pod unready; 3 if unset.
	// +kubebuilder:validation:Minimum=0
	FailureThreshold int32 `json:"failureThreshold,omitempty"`
	// Seconds between probes; 5 if unset.
	// +kubebuilder:validation:Minimum=0
	PeriodSeconds int32 `json:"periodSeconds,omitempty"`
	// Seconds that a probe may take; 3 if unset.
	// +kubebuilder:validation:Minimum=0
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty"`
}

// SystemInitialization is a privileged init container.
type SystemInitialization struct {
	corev1.ResourceRequirements `json:",inline"`

	// The image of this container and of a backend's default init container; selectdb/alpine:latest if unset.
	InitImage string `json:"initImage,omitempty"`
	// The container's command.
	Command []string `json:"command,omitempty"`
	// The command's arguments.
	Args []string `json:"args,omitempty"`
}

// Storage holds the fields of nodes that keep data: metadata, tablets, or a group-commit log.
type Storage struct {
	// Uses an emptyDir instead of a default claim for data that has no volume. That data is lost with its pod.
	EmptyDir bool `json:"emptyDir,omitempty"`
}

// Backend holds the fields of nodes that run the BE image.
type Backend struct {
	// Omits the privileged init container that raises vm.max_map_count and turns swap off.
	SkipDefaultSystemInit bool `json:"skipDefaultSystemInit,omitempty"`
	// Sets Doris's num_cores to the CPU limit, rounded up.
	AutoResolveLimitCPU bool `json:"autoResolveLimitCPU,omitempty"`
}
