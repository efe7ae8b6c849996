package metaservice

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/pods"
)

// The names that FoundationDB's operator gives its containers.
const (
	fdbServerContainer  = "foundationdb"
	fdbSidecarContainer = "foundationdb-kubernetes-sidecar"
	fdbInitContainer    = "foundationdb-kubernetes-init"
)

// fdbPodDefaults decides the defaults of FoundationDB's pods. FoundationDB's operator replaces every pod when those
// change, so an existing FoundationDBCluster keeps the defaults that it was created with.
type fdbPodDefaults struct {
	// currentPod is the pod template of the existing FoundationDBCluster, or nil if there is none.
	currentPod *corev1.PodSpec
	// platformAssignsUserIDs is true on a platform such as OpenShift, which chooses each pod's user.
	platformAssignsUserIDs bool
}

// podTemplate returns the template for FoundationDB's pods. The pull secrets are the operator's own.
func (d fdbPodDefaults) podTemplate(
	fdb metaservicev1.FoundationDB, pullSecrets pods.PullSecrets,
) corev1.PodTemplateSpec {
	security := d.securityContext()
	serverResources := nodegroup.RequestsAndLimits(fdb.ResourceRequirements)
	sidecarResources := nodegroup.RequestsAndLimits(ptr.Deref(fdb.SidecarResources, corev1.ResourceRequirements{}))

	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: fdb.Labels, Annotations: fdb.Annotations},
		Spec: corev1.PodSpec{
			Containers: []corev1.Container{
				{Name: fdbServerContainer, Resources: serverResources, SecurityContext: security},
				{Name: fdbSidecarContainer, Resources: sidecarResources, SecurityContext: security},
			},
			InitContainers: []corev1.Container{
				{Name: fdbInitContainer, Resources: sidecarResources, SecurityContext: security},
			},
			ServiceAccountName:        fdb.ServiceAccount,
			ImagePullSecrets:          d.defaultPullSecrets(pullSecrets).Or(fdb.ImagePullSecrets),
			NodeSelector:              fdb.NodeSelector,
			Affinity:                  fdb.Affinity,
			Tolerations:               fdb.Tolerations,
			TopologySpreadConstraints: fdb.TopologySpreadConstraints,
			PriorityClassName:         fdb.PriorityClassName,
		},
	}
}

// securityContext runs the containers as root, because a new volume belongs to root. That is not needed on a platform
// that gives both the pod and its volume to another user.
func (d fdbPodDefaults) securityContext() *corev1.SecurityContext {
	if d.platformAssignsUserIDs && !d.currentPodSetsUser() {
		return nil
	}

	return &corev1.SecurityContext{RunAsUser: new(int64(0))}
}

func (d fdbPodDefaults) currentPodSetsUser() bool {
	if d.currentPod == nil {
		return false
	}

	server := pods.Container(d.currentPod, fdbServerContainer)
	if server == nil || server.SecurityContext == nil {
		return false
	}

	return server.SecurityContext.RunAsUser != nil
}

// defaultPullSecrets gives an existing FoundationDBCluster only those of the operator's pull secrets that it has.
func (d fdbPodDefaults) defaultPullSecrets(pullSecrets pods.PullSecrets) pods.PullSecrets {
	if d.currentPod == nil {
		return pullSecrets
	}

	var kept pods.PullSecrets
	for _, name := range pullSecrets {
		if slices.Contains(d.currentPod.ImagePullSecrets, corev1.LocalObjectReference{Name: name}) {
			kept = append(kept, name)
		}
	}

	return kept
}
