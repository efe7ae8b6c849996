package podspec

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/pods"
)

// NetworkWait is how long a Job's agent waits for the network, since a mesh's proxy may start after it.
const NetworkWait = 30 * time.Second

var defaultJobResources = &corev1.ResourceRequirements{Requests: corev1.ResourceList{
	corev1.ResourceCPU:    resource.MustParse("50m"),
	corev1.ResourceMemory: resource.MustParse("128Mi"),
}}

// Job is what a resource and the operator's installation say about the pod of one of the agent's Jobs.
type Job struct {
	v1alpha1.PodSettings

	Labels map[string]string
	// Resources may be nil.
	Resources *corev1.ResourceRequirements
	// GivenAccount is the user's ServiceAccount, and OwnAccount the one to make if there are annotations for it.
	GivenAccount, OwnAccount string

	DefaultPullSecrets pods.PullSecrets
	AssignsUserIDs     bool
}

// Template completes a pod that has its volumes and containers.
func (j Job) Template(
	pod *corev1ac.PodSpecApplyConfiguration, mainContainer string,
) *corev1ac.PodTemplateSpecApplyConfiguration {
	pod.WithRestartPolicy(corev1.RestartPolicyNever).
		WithAutomountServiceAccountToken(false).
		WithEnableServiceLinks(false).
		WithSecurityContext(Security(NonRootID))

	if j.AssignsUserIDs && !MountsHost(pod) {
		pod.WithSecurityContext(AssignedSecurity())
	}

	for _, containers := range [][]corev1ac.ContainerApplyConfiguration{pod.InitContainers, pod.Containers} {
		for i := range containers {
			containers[i].Resources = convert[*corev1ac.ResourceRequirementsApplyConfiguration](cmp.Or(j.Resources, defaultJobResources))
		}
	}

	// The API server fills either spelling in from the other, and so would never let go of one that is removed.
	if account := j.account(); account != "" {
		pod.WithServiceAccountName(account).WithDeprecatedServiceAccount(account)
	}

	if j.PriorityClassName != "" {
		pod.WithPriorityClassName(j.PriorityClassName)
	}

	Schedule(pod, j.SchedulingConstraints)
	PullWith(pod, j.DefaultPullSecrets.Or(j.ImagePullSecrets))

	return corev1ac.PodTemplateSpec().
		WithLabels(j.Labels).
		WithAnnotations(Annotations(mainContainer)).
		WithAnnotations(j.PodAnnotations).
		WithSpec(pod)
}

func (j Job) account() string {
	if len(j.ServiceAccountAnnotations) > 0 {
		return j.OwnAccount
	}

	return j.GivenAccount
}

// RenderAccount is empty unless the pods need an account of the operator's making.
func (j Job) RenderAccount(namespace string) []runtime.ApplyConfiguration {
	if len(j.ServiceAccountAnnotations) == 0 {
		return nil
	}

	account := corev1ac.ServiceAccount(j.OwnAccount, namespace).WithAnnotations(j.ServiceAccountAnnotations)

	return []runtime.ApplyConfiguration{account}
}

// MountsHost is true of a pod that needs a privileged policy, which assigns no user.
func MountsHost(pod *corev1ac.PodSpecApplyConfiguration) bool {
	return slices.ContainsFunc(pod.Volumes, func(volume corev1ac.VolumeApplyConfiguration) bool { return volume.HostPath != nil })
}
