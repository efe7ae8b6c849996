package nodegroup

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// Group is one StatefulSet of Doris nodes.
type Group struct {
	Role doris.Role
	// Name is the name of the StatefulSet.
	Name string
	// Namespace is set when the group's conf is read.
	Namespace string
	// Field is where the spec describes the group, such as spec.beSpec. Messages name it.
	Field string

	// Replicas is the size that the spec asks for. If the group has an Autoscaler, it is only the initial size.
	Replicas int32
	// Autoscaler is nil unless a HorizontalPodAutoscaler sizes the group. Rendering adds its scale target.
	Autoscaler *autoscalingv2.HorizontalPodAutoscalerSpec
	// Image is the image of the Doris container, as the spec has it.
	Image string

	// Selector is the StatefulSet's selector. It cannot change, so it is the one that Apache's operator uses.
	Selector map[string]string
	// Labels are those that Apache's operator puts on the StatefulSet and the Services.
	Labels map[string]string
	// PodLabels are put on the pods in addition to the Selector.
	PodLabels map[string]string

	// Pod is copied from the spec. Use the Replicas and Image above, not those in it.
	Pod     apicommon.Nodes
	Startup apicommon.Startup
	Backend apicommon.Backend
	Storage apicommon.Storage
	// WorkloadGroups makes the container privileged, so that Doris can manage cgroups.
	WorkloadGroups bool
	// GuardResources are the resources of the init container doris-guard. They are nil unless the spec gives them.
	GuardResources *corev1.ResourceRequirements
	// AffinityTo selects other pods. The group's pods prefer the Kubernetes nodes on which those run.
	AffinityTo map[string]string

	// Settings come from the group's conf file.
	Settings Settings
	// QueryPort is the MySQL port of an FE. It is zero for other roles.
	QueryPort int32

	// Args are the arguments of the entry point.
	Args []string
	// Env holds the variables that the resource's kind adds. A change to them restarts the pods.
	Env []corev1.EnvVar
	// StartEnv holds variables that matter only when a node starts. A change to them restarts nothing.
	StartEnv []corev1.EnvVar
	// RestartAnnotations are pod annotations whose only purpose is to change the revision.
	RestartAnnotations map[string]string

	FileMounts []FileMount
	Volumes    []Volume
	// ConfCopy holds the content of the conf files among the FileMounts, by file name. See confcopy.go.
	ConfCopy map[string][]byte
	// HasGeneratedToken is true for a meta service that uses a generated token unless its conf sets one.
	HasGeneratedToken bool

	// PeerService names the Service that gives the pods their DNS names. That Service is headless, unless it is also
	// the Service for clients.
	PeerService string
	Service     Service
}

// FileMount is a ConfigMap or a Secret to mount. If several share a directory and a key, the last one wins.
type FileMount struct {
	// Field is where the spec names the object.
	Field string
	Dir   string

	// Only one of ConfigMap and Secret is set.
	ConfigMap string
	Secret    string

	// IsRead is false if the object could not be read. The render command goes on without it.
	IsRead bool
	// Keys are the object's keys, sorted.
	Keys []string
}

// ObjectName returns the name of the Secret or the ConfigMap.
func (m FileMount) ObjectName() string {
	if m.Secret != "" {
		return m.Secret
	}

	return m.ConfigMap
}

// Volume is a directory that outlasts the container. With neither Claim nor SharedClaim, it is an emptyDir.
type Volume struct {
	// Field is where the spec asks for the volume.
	Field string
	Name  string
	Dir   string

	// Claim gives each pod a claim of its own.
	Claim *Claim
	// SharedClaim names an existing claim that all the pods mount.
	SharedClaim string
}

// Claim is a template for PersistentVolumeClaims.
type Claim struct {
	Annotations map[string]string
	Spec        corev1.PersistentVolumeClaimSpec
}

// Service describes the Service for a group's clients. If Name is empty, the group has none.
type Service struct {
	apicommon.Service

	Name           string
	LoadBalancerIP string
	NodePorts      []apicommon.NodePort
}

// IsLoadBalancer reports whether the Service's type is LoadBalancer.
func (s Service) IsLoadBalancer() bool {
	return s.Type == string(corev1.ServiceTypeLoadBalancer)
}

// OpensNodePorts reports whether the Service's type has node ports.
func (s Service) OpensNodePorts() bool {
	return s.Type == string(corev1.ServiceTypeNodePort) || s.IsLoadBalancer()
}

// AutoscalerName returns the name of a StatefulSet's HorizontalPodAutoscaler. Apache's operator uses the same name.
func AutoscalerName(statefulSet string) string {
	return statefulSet + "-autoscaler"
}

// IsAutoscaled reports whether a HorizontalPodAutoscaler decides the group's size.
func (g Group) IsAutoscaled() bool {
	return g.Autoscaler != nil
}

// IsBackend reports whether the group runs the BE image.
func (g Group) IsBackend() bool {
	switch g.Role {
	case doris.BE, doris.CN, doris.Compute:
		return true
	default:
		return false
	}
}

// HoldsReplicas reports whether the nodes keep replicas of the metadata or of tablets. The only data of other
// backends is their group-commit log.
func (g Group) HoldsReplicas() bool {
	switch g.Role {
	case doris.FE, doris.BE:
		return true
	case doris.CN:
		// Doris gives a CN tablets unless its conf says that it only computes.
		return g.Settings.Conf["be_node_role"] != "computation"
	default:
		return false
	}
}
