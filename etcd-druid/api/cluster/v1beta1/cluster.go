package v1beta1

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// EtcdCluster is an etcd cluster. Without spec.template, the operator creates a fully managed Etcd of the same name,
// with TLS. With a template, it runs your own pods as the StatefulSet <name>-etcd.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas
// +kubebuilder:printcolumn:name="Replicas",type=integer,JSONPath=`.spec.replicas`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.ready`
// +kubebuilder:printcolumn:name="Endpoints",type=string,JSONPath=`.status.endpoints`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:validation:XValidation:rule=`oldSelf.hasValue() || self.?spec.?template.hasValue() || size(self.metadata.name) <= 52 && self.metadata.name.matches('^[a-z][-a-z0-9]*$')`,message="metadata.name must start with a letter and have at most 52 lower-case letters, digits and hyphens, because Services and pods are named after it",optionalOldSelf=true
type EtcdCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// The cluster that you want.
	// +optional
	// +kubebuilder:default={}
	Spec EtcdClusterSpec `json:"spec"`
	// The cluster as the operator last saw it.
	// +optional
	// +kubebuilder:default={}
	Status EtcdClusterStatus `json:"status,omitzero"`
}

// EtcdClusterList is a list of EtcdClusters.
//
// +kubebuilder:object:root=true
type EtcdClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []EtcdCluster `json:"items"`
}

// EtcdClusterSpec describes a cluster. The condition FieldsSupported lists the fields that are set but have no effect.
//
// +kubebuilder:validation:XValidation:rule=`has(self.template) == has(oldSelf.template)`,message="cannot be added or removed after creation, because the new members would start empty; create another EtcdCluster, and move the data with a snapshot",fieldPath=".template"
// +kubebuilder:validation:XValidation:rule=`!has(self.template) || has(self.selector)`,message="is needed with a template; give labels that template.labels has",fieldPath=".selector"
// +kubebuilder:validation:XValidation:rule=`!has(self.template) || has(self.serviceName) && size(self.serviceName) > 0`,message="is needed with a template; name the headless Service that the operator is to make",fieldPath=".serviceName"
// +kubebuilder:validation:XValidation:rule=`!has(self.template) || !has(self.serviceName) || !has(oldSelf.serviceName) || self.serviceName == oldSelf.serviceName`,message="cannot be changed, because members know each other by it; revert it",fieldPath=".serviceName"
// +kubebuilder:validation:XValidation:rule=`!has(self.template) || !has(self.selector) || !has(oldSelf.selector) || self.selector == oldSelf.selector`,message="cannot be changed in a StatefulSet; revert it",fieldPath=".selector"
// +kubebuilder:validation:XValidation:rule=`!has(self.template) || (has(self.podManagementPolicy) && self.podManagementPolicy == 'Parallel') == (has(oldSelf.podManagementPolicy) && oldSelf.podManagementPolicy == 'Parallel')`,message="cannot be changed in a StatefulSet; revert it",fieldPath=".podManagementPolicy"
type EtcdClusterSpec struct {
	// Number of members. With a template it must be odd, and at least the containers' INITIAL_CLUSTER_SIZE.
	// Without one, 0 hibernates the cluster.
	// +optional
	// +kubebuilder:default=1
	// +kubebuilder:validation:XValidation:rule=`self >= 0`,message="must be 0 or more"
	Replicas *int32 `json:"replicas,omitempty"`
	// Each member's volumes, as PersistentVolumeClaims. Without a template, give at most one: its name and
	// class are fixed at creation, and its size can grow. The default is then 16Gi of the default class.
	// +optional
	// +listType=atomic
	VolumeClaimTemplates []runtime.RawExtension `json:"volumeClaimTemplates,omitempty"`

	// Without a template: a stock etcd image, if not the operator's default. Changing it upgrades the cluster.
	// +optional
	Image string `json:"image,omitempty"`
	// Without a template: CPU and memory of each etcd container, and of the init container before it.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// Without a template: more labels for the members' pods.
	// +optional
	PodLabels map[string]string `json:"podLabels,omitempty"`

	v1alpha1.PodSettings `json:",inline"`

	// A template for your own pods, which must form the cluster by themselves. The fields selector, serviceName, ports
	// and the StatefulSet's other settings take effect only with a template.
	// +optional
	Template *PodTemplate `json:"template,omitempty"`
	// Must match template.labels. Fixed at creation.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// Name of the headless Service that gives the pods their addresses. Fixed at creation.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	ServiceName string `json:"serviceName,omitempty"`
	// The ports of the headless Service.
	// +optional
	// +listType=atomic
	Ports []corev1.ServicePort `json:"ports,omitempty"`
	// OrderedReady starts one pod after another, and Parallel all at once. Fixed at creation.
	// +optional
	// +kubebuilder:validation:Enum=OrderedReady;Parallel
	PodManagementPolicy appsv1.PodManagementPolicyType `json:"podManagementPolicy,omitempty"`
	// How the StatefulSet rolls out a change of the template.
	// +optional
	UpdateStrategy *appsv1.StatefulSetUpdateStrategy `json:"updateStrategy,omitempty"`
	// How many earlier revisions of the template the StatefulSet keeps.
	// +optional
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`
	// How long a pod must have been ready before a rollout goes on.
	// +optional
	MinReadySeconds int32 `json:"minReadySeconds,omitempty"`
	// Lets Kubernetes delete volumes with the cluster, or with their members. By default they stay.
	// +optional
	PersistentVolumeClaimRetentionPolicy *appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy `json:"persistentVolumeClaimRetentionPolicy,omitempty"`
	// The ordinal of the first pod.
	// +optional
	Ordinals *appsv1.StatefulSetOrdinals `json:"ordinals,omitempty"`
}

// PodTemplate describes pods. Unlike Kubernetes' pod template, it has labels at the top level and no metadata.
type PodTemplate struct {
	// Labels of the pods, which the Service selects.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// A pod's spec. The operator validates it, and reports any mistake in the condition Stalled.
	// +optional
	// +kubebuilder:pruning:PreserveUnknownFields
	Spec *runtime.RawExtension `json:"spec,omitempty"`
}
