package v1

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/api/common"
)

// GroupSpec holds the fields that all four groups have.
type GroupSpec struct {
	common.Nodes   `json:",inline"`
	common.Startup `json:",inline"`

	// Labels for the pods.
	PodLabels map[string]string `json:"podLabels,omitempty"`
	// ConfigMaps to mount. Ports and paths come from the conf file among them.
	ConfigMapInfo *ConfigMapInfo `json:"configMapInfo,omitempty"`
	// The FEs that these nodes join, if not the cluster's own Service.
	FeAddress *FeAddress `json:"feAddress,omitempty"`
	// Templates for each pod's claims. A data directory that has none gets a default claim.
	PersistentVolumes []PersistentVolume `json:"persistentVolumes,omitempty"`
	// The Service for clients. Brokers have one only if this is set.
	Service *Service `json:"service,omitempty"`
}

// ConfigMapInfo lists a group's ConfigMaps.
type ConfigMapInfo struct {
	// A ConfigMap whose files replace the image's conf files.
	ConfigMapName string `json:"configMapName,omitempty"`
	// The conf file's key. The images require a fixed name, so any other value has no effect.
	ResolveKey string `json:"resolveKey,omitempty"`
	// More ConfigMaps to mount.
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
	// The FEs' hosts and port.
	Endpoints *Endpoints `json:"endpoints,omitempty"`
}

// Endpoints are the addresses of FEs.
type Endpoints struct {
	// Host names or IP addresses, with no port.
	Address []string `json:"address,omitempty"`
	// An older spelling of address, with the same meaning.
	EarlierAddress []string `json:":address,omitempty"`
	// The FEs' query port; that of this cluster's FEs, or 9030, if unset.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
}

// PersistentVolume is a template that gives each pod a claim.
type PersistentVolume struct {
	// The prefix of the claims' names.
	Name string `json:"name,omitempty"`
	// Where to mount the claim. If unset, each directory of meta_dir or storage_root_path gets such a claim.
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
	// Where to mount the claim, replacing any persistent volume there. The path may start with ${DORIS_HOME}.
	MountPath string `json:"mountPath,omitempty"`
	// The groups that mount the claim; all if unset.
	// +kubebuilder:validation:items:Enum=fe;be;cn;broker
	SupportComponents []string `json:"supportComponents,omitempty"`
}

// Service configures the Service for a group's clients.
type Service struct {
	common.Service `json:",inline"`

	// The IP address to request, if the type is LoadBalancer.
	LoadBalancerIP string `json:"loadBalancerIP,omitempty"`
	// Node ports to use instead of those that Kubernetes would choose.
	ServicePorts []common.NodePort `json:"servicePorts,omitempty"`
}

// AutoScalingPolicy configures a HorizontalPodAutoscaler.
//
// +kubebuilder:validation:XValidation:rule=`has(self.maxReplicas) && self.maxReplicas >= self.?minReplicas.orValue(1)`,message="must be given, and be at least minReplicas",fieldPath=".maxReplicas"
type AutoScalingPolicy struct {
	// The minimum number of pods; 1 if unset.
	// +kubebuilder:validation:Minimum=1
	MinReplicas *int32 `json:"minReplicas,omitempty"`
	// The maximum number of pods.
	// +kubebuilder:validation:Maximum=10000
	MaxReplicas int32 `json:"maxReplicas,omitempty"`
	// The autoscaler's metrics and behavior.
	HPAPolicy *HPAPolicy `json:"hpaPolicy,omitempty"`
	// The autoscaling API's version. Only v2 is supported.
	// +kubebuilder:default=v2
	Version string `json:"version,omitempty"`
}

// HPAPolicy is passed to the autoscaler unchanged.
type HPAPolicy struct {
	// The metrics to scale by.
	Metrics []autoscalingv2.MetricSpec `json:"metrics,omitempty"`
	// How fast to scale.
	Behavior *autoscalingv2.HorizontalPodAutoscalerBehavior `json:"behavior,omitempty"`
}
