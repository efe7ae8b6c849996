package v1

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/api/common"
)

// GroupSpec is what all four groups have.
type GroupSpec struct {
	common.Nodes   `json:",inline"`
	common.Startup `json:",inline"`

	// Labels for the pods.
	PodLabels map[string]string `json:"podLabels,omitempty"`
	// ConfigMaps to mount. Ports and paths come from the conf file among them.
	ConfigMapInfo *ConfigMapInfo `json:"configMapInfo,omitempty"`
	// The FEs that these nodes join, if not the cluster's own Service.
	FeAddress *FeAddress `json:"feAddress,omitempty"`
	// Each pod's claims. Data that is on none gets a default claim.
	PersistentVolumes []PersistentVolume `json:"persistentVolumes,omitempty"`
	// The Service for clients. Brokers have one only if this is set.
	Service *Service `json:"service,omitempty"`
}

// ConfigMapInfo lists a group's ConfigMaps.
type ConfigMapInfo struct {
	// A ConfigMap whose files replace the image's conf files.
	ConfigMapName string `json:"configMapName,omitempty"`
	// The conf file's key. The images fix it, so no other value has an effect.
	ResolveKey string `json:"resolveKey,omitempty"`
	// More ConfigMaps.
	ConfigMaps []ConfigMapMount `json:"configMaps,omitempty"`
}

// ConfigMapMount puts a ConfigMap's keys in a directory.
type ConfigMapMount struct {
	// A ConfigMap in this namespace.
	ConfigMapName string `json:"configMapName,omitempty"`
	// The directory; /etc/doris if unset.
	MountPath string `json:"mountPath,omitempty"`
}

// FeAddress says where FEs are.
type FeAddress struct {
	// Unsupported; use endpoints.
	ServiceName string `json:"ServiceName,omitempty"`
	// Their hosts and port.
	Endpoints *Endpoints `json:"endpoints,omitempty"`
}

// Endpoints are FEs.
type Endpoints struct {
	// Host names or IP addresses, with no port.
	Address []string `json:"address,omitempty"`
	// The earlier spelling of address.
	EarlierAddress []string `json:":address,omitempty"`
	// Their query port; that of this cluster's FEs, or 9030, if unset.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
}

// PersistentVolume is a claim for each pod.
type PersistentVolume struct {
	// The start of the claims' names.
	Name string `json:"name,omitempty"`
	// Where to mount it. If unset, each directory of meta_dir or storage_root_path gets such a claim.
	MountPath string `json:"mountPath,omitempty"`
	// Annotations for the claims.
	Annotations map[string]string `json:"annotations,omitempty"`
	// The claims' spec. Only the size can change, and only upwards.
	PersistentVolumeClaimSpec corev1.PersistentVolumeClaimSpec `json:"persistentVolumeClaimSpec,omitempty"`
	// Unsupported: the StatefulSet creates every claim, and every claim can grow.
	Provisioner string `json:"provisioner,omitempty"`
}

// SharedClaim is one claim that many pods mount.
type SharedClaim struct {
	// A ReadWriteMany claim in this namespace.
	PersistentVolumeClaimName string `json:"persistentVolumeClaimName,omitempty"`
	// Where to mount it, in place of any persistent volume there. It may start with ${DORIS_HOME}.
	MountPath string `json:"mountPath,omitempty"`
	// The groups that mount it; all if unset.
	// +kubebuilder:validation:items:Enum=fe;be;cn;broker
	SupportComponents []string `json:"supportComponents,omitempty"`
}

// Service shapes the Service for a group's clients.
type Service struct {
	common.Service `json:",inline"`

	// The address to ask a load balancer for.
	LoadBalancerIP string `json:"loadBalancerIP,omitempty"`
	// Fixed node ports.
	ServicePorts []common.NodePort `json:"servicePorts,omitempty"`
}

// AutoScalingPolicy is a HorizontalPodAutoscaler.
//
// +kubebuilder:validation:XValidation:rule=`has(self.maxReplicas) && self.maxReplicas >= self.?minReplicas.orValue(1)`,message="must be given, and be at least minReplicas",fieldPath=".maxReplicas"
type AutoScalingPolicy struct {
	// The fewest pods; 1 if unset.
	// +kubebuilder:validation:Minimum=1
	MinReplicas *int32 `json:"minReplicas,omitempty"`
	// The most pods.
	// +kubebuilder:validation:Maximum=10000
	MaxReplicas int32 `json:"maxReplicas,omitempty"`
	// What to scale by, and how fast.
	HPAPolicy *HPAPolicy `json:"hpaPolicy,omitempty"`
	// The autoscaling API's version. Only v2 is supported.
	// +kubebuilder:default=v2
	Version string `json:"version,omitempty"`
}

// HPAPolicy is passed to the autoscaler as it is.
type HPAPolicy struct {
	// What to scale by.
	Metrics []autoscalingv2.MetricSpec `json:"metrics,omitempty"`
	// How fast to scale.
	Behavior *autoscalingv2.HorizontalPodAutoscalerBehavior `json:"behavior,omitempty"`
}
