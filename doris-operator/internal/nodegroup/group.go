package nodegroup

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// Group is one StatefulSet of nodes.
type Group struct {
	Role doris.Role
	// Name is the StatefulSet's, and Field where the spec describes the group, such as spec.beSpec.
	Name, Field string
	// Namespace is set when the group is configured.
	Namespace string
	// Replicas is what the spec asks for. If the group is Autoscaled, it is only the size to start with.
	Replicas   int32
	Autoscaled bool
	// Selector is the StatefulSet's, and so upstream's.
	Selector map[string]string
	// Image is that of the Doris container, as the spec has it.
	Image string
	// QueryPort is an FE's.
	QueryPort int32

	// Labels are upstream's for the StatefulSet and the Services. PodLabels come on top of the Selector.
	Labels, PodLabels map[string]string
	// Pod is as the spec has it, but Replicas and Image above are what counts.
	Pod            apicommon.Nodes
	Startup        apicommon.Startup
	Backend        apicommon.Backend
	Storage        apicommon.Storage
	WorkloadGroups bool
	// GuardResources are nil unless the spec gives them.
	GuardResources *corev1.ResourceRequirements
	// Near selects pods whose Kubernetes nodes the group prefers.
	Near map[string]string

	Settings Settings
	// Env is what the group's kind adds. A change to StartEnv needs no restart.
	Env, StartEnv []corev1.EnvVar
	// Args are the entry point's.
	Args []string
	// RestartOn holds pod annotations whose only use is to change the revision.
	RestartOn map[string]string
	Files     []Files
	// ConfCopy holds the conf files among them, by name, as the pods are to have them.
	ConfCopy map[string][]byte
	// HasGeneratedToken is true of a meta service that has been given one to fall back on.
	HasGeneratedToken bool
	Volumes           []Volume

	// PeerService gives the pods their DNS names. It is headless unless it is the Service for clients too.
	PeerService string
	Service     Service
	// Autoscaler lacks its target, and is set if the group is Autoscaled.
	Autoscaler *autoscalingv2.HorizontalPodAutoscalerSpec
}

// Files is a ConfigMap or a Secret to mount. Several may share a directory, where the last one wins.
type Files struct {
	// Field is where the spec names it.
	Field, Dir        string
	ConfigMap, Secret string
	// Keys are those that it has now, in order. A render may lack the object, and then IsRead is false.
	Keys   []string
	IsRead bool
}

// Volume is a directory that outlasts the container: a claim for each pod, a shared one, or else an emptyDir.
type Volume struct {
	Field, Name, Dir string
	Claim            *Claim
	SharedClaim      string
}

// Claim is a template for claims.
type Claim struct {
	Annotations map[string]string
	Spec        corev1.PersistentVolumeClaimSpec
}

// Service is the one for a group's clients. There is none without a Name.
type Service struct {
	Name string
	apicommon.Service
	LoadBalancerIP string
	NodePorts      []apicommon.NodePort
}

// OpensNodePorts reports whether the Service's type has any.
func (s Service) OpensNodePorts() bool {
	return s.Type == string(corev1.ServiceTypeNodePort) || s.Type == string(corev1.ServiceTypeLoadBalancer)
}

// AutoscalerName is upstream's.
func (g Group) AutoscalerName() string { return g.Name + "-autoscaler" }

// IsBackend reports whether the group runs the BE image.
func (g Group) IsBackend() bool {
	return g.Role == doris.BE || g.Role == doris.CN || g.Role == doris.Compute
}

// HoldsReplicas is false of nodes whose only data is their group-commit log.
func (g Group) HoldsReplicas() bool {
	takesTablets := g.Role == doris.CN && g.Settings.Conf["be_node_role"] != "computation"

	return g.Role == doris.FE || g.Role == doris.BE || takesTablets
}
