package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/doris-operator/api/common"
)

// DorisDisaggregatedCluster is a Doris cluster whose data is in an object store.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=ddc
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="ClusterHealth",type=string,JSONPath=`.status.clusterHealth.health`
// +kubebuilder:printcolumn:name="MSPhase",type=string,JSONPath=`.status.metaServiceStatus.phase`
// +kubebuilder:printcolumn:name="FEPhase",type=string,JSONPath=`.status.feStatus.phase`
// +kubebuilder:printcolumn:name="CGCount",type=integer,JSONPath=`.status.clusterHealth.cgCount`
// +kubebuilder:printcolumn:name="CGAvailableCount",type=integer,JSONPath=`.status.clusterHealth.cgAvailableCount`
// +kubebuilder:printcolumn:name="CGFullAvailableCount",type=integer,JSONPath=`.status.clusterHealth.cgFullAvailableCount`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:validation:XValidation:rule=`has(self.spec)`,message="is missing; give at least spec.metaService and spec.feSpec",fieldPath=".spec"
// +kubebuilder:validation:XValidation:rule=`size(self.metadata.name) <= 49`,message="metadata.name must have at most 49 characters, or the labels of its pods would be too long"
// +kubebuilder:validation:XValidation:rule=`self.metadata.name.matches('^[a-z][-a-z0-9]*$')`,message="metadata.name must start with a letter and hold only lower-case letters, digits and hyphens, because Services are named after it"
// +kubebuilder:validation:XValidation:rule=`!self.?spec.?computeGroups.hasValue() || self.spec.computeGroups.all(g, size(self.metadata.name) + size(g.uniqueId) <= 51)`,message="metadata.name and a uniqueId must have at most 51 characters together, or the labels of the pods would be too long",fieldPath=".spec.computeGroups"
// +kubebuilder:validation:XValidation:rule=`!self.?spec.?computeClusters.hasValue() || self.spec.computeClusters.all(c, !has(c.name) || size(self.metadata.name) + size(c.name) <= 51)`,message="metadata.name and a name must have at most 51 characters together, or the labels of the pods would be too long",fieldPath=".spec.computeClusters"
type DorisDisaggregatedCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ClusterSpec `json:"spec,omitempty"`
	// +kubebuilder:default={}
	Status ClusterStatus `json:"status,omitempty"`
}

// ClusterSpec has either metaService and computeGroups, or disMS, instanceConfigMap and computeClusters.
//
// +kubebuilder:validation:XValidation:rule=`has(self.feSpec)`,message="is missing; give at least its image",fieldPath=".feSpec"
// +kubebuilder:validation:XValidation:rule=`!(has(self.metaService) || has(self.computeGroups)) || !(has(self.disMS) || has(self.instanceConfigMap) || has(self.computeClusters))`,message="mixes two shapes; use either metaService and computeGroups, or disMS, instanceConfigMap and computeClusters"
// +kubebuilder:validation:XValidation:rule=`has(self.metaService) || has(self.disMS) || has(self.instanceConfigMap) || has(self.computeClusters)`,message="is missing; add it, or name a DorisDisaggregatedMetaService in disMS",fieldPath=".metaService"
// +kubebuilder:validation:XValidation:rule=`has(self.metaService) || !(has(self.instanceConfigMap) || has(self.computeClusters)) || has(self.disMS)`,message="is missing; name a DorisDisaggregatedMetaService",fieldPath=".disMS"
// +kubebuilder:validation:XValidation:rule=`has(self.metaService) || !has(self.disMS) || has(self.instanceConfigMap)`,message="is missing; name a ConfigMap with the key instance.conf",fieldPath=".instanceConfigMap"
// +kubebuilder:validation:XValidation:rule=`has(self.disMS) == has(oldSelf.disMS)`,message="a cluster cannot change between metaService and disMS, since its nodes join in another way; create a new one"
type ClusterSpec struct {
	common.Login `json:",inline"`

	// The frontends, which keep the catalog and plan queries.
	FeSpec *FeSpec `json:"feSpec,omitempty"`
	// Kerberos files for the FEs and compute nodes.
	KerberosInfo *common.Kerberos `json:"kerberosInfo,omitempty"`

	// The cluster's own meta service.
	MetaService *MetaService `json:"metaService,omitempty"`
	// Groups of compute nodes. A group that is removed is dropped from Doris before its pods are deleted.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:XValidation:rule=`self.all(a, self.exists_one(b, a.uniqueId.replace('_', '-') == b.uniqueId.replace('_', '-')))`,message="has a duplicate uniqueId; _ and - count as the same"
	ComputeGroups []ComputeGroup `json:"computeGroups,omitempty"`
	// Has no effect. Compute nodes are always decommissioned before they are dropped, except with disMS.
	EnableDecommission bool `json:"enableDecommission,omitempty"`

	// The DorisDisaggregatedMetaService to use, in place of metaService.
	// +kubebuilder:validation:XValidation:rule=`has(self.name) && size(self.name) > 0`,message="is missing",fieldPath=".name"
	DisMS *Reference `json:"disMS,omitempty"`
	// With disMS: a ConfigMap whose instance.conf describes the instance and its object store.
	// +kubebuilder:validation:MinLength=1
	InstanceConfigMap string `json:"instanceConfigMap,omitempty"`
	// With disMS: groups of compute nodes.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:XValidation:rule=`self.all(a, !has(a.name) || self.exists_one(b, has(b.name) && a.name.replace('_', '-') == b.name.replace('_', '-')))`,message="has a duplicate name; _ and - count as the same"
	// +kubebuilder:validation:XValidation:rule=`self.all(a, !has(a.clusterId) || self.exists_one(b, has(b.clusterId) && a.clusterId == b.clusterId))`,message="has a duplicate clusterId"
	ComputeClusters []ComputeCluster `json:"computeClusters,omitempty"`
}

// Reference names an object.
type Reference struct {
	// The object's name.
	Name string `json:"name,omitempty"`
	// The object's namespace; that of this resource if unset.
	Namespace string `json:"namespace,omitempty"`
}
