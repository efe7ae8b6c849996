package podspec

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/pods"
)

// NetworkWait is how long a Job's agent waits for the network, since a mesh's proxy may start after it.
const NetworkWait = 30 * time.Second

var defaultJobResources = &corev1.ResourceRequirements{
	Requests: corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("50m"),
		corev1.ResourceMemory: resource.MustParse("128Mi"),
	},
}

// Job holds the settings for the pod of a Job that runs etcd-agent.
type Job struct {
	v1alpha1.PodSettings

	Labels map[string]string
	// Resources apply to every container. If they are nil, small requests are used.
	Resources *corev1.ResourceRequirements
	// ServiceAccountName is the user's own ServiceAccount, if the resource names one.
	ServiceAccountName string
	// ManagedAccountName names the ServiceAccount that the operator creates if there are annotations for one.
	ManagedAccountName string

	// DefaultPullSecrets are the operator's. They apply unless the resource has its own.
	DefaultPullSecrets pods.PullSecrets
	// AssignsUserIDs is true on a platform that chooses a pod's user, as OpenShift does.
	AssignsUserIDs bool
}

// Template adds the settings to a pod that already has its volumes and containers, and returns the pod's template.
func (j Job) Template(
	pod *corev1ac.PodSpecApplyConfiguration, mainContainer string,
) *corev1ac.PodTemplateSpecApplyConfiguration {
	pod.WithRestartPolicy(corev1.RestartPolicyNever).
		WithAutomountServiceAccountToken(false).
		WithEnableServiceLinks(false).
		WithSecurityContext(SecurityContext(NonRootID))

	if j.AssignsUserIDs && !MountsHostPath(pod) {
		pod.WithSecurityContext(PlatformSecurityContext())
	}

	j.setResources(pod.InitContainers)
	j.setResources(pod.Containers)

	// Both fields are set for the reason given at WithBothServiceAccountFields.
	if account := j.serviceAccount(); account != "" {
		pod.WithServiceAccountName(account).WithDeprecatedServiceAccount(account)
	}

	if j.PriorityClassName != "" {
		pod.WithPriorityClassName(j.PriorityClassName)
	}

	SetScheduling(pod, j.SchedulingConstraints)
	AddPullSecrets(pod, j.DefaultPullSecrets.Or(j.ImagePullSecrets))

	// The user's annotations come last, so that they override the defaults.
	return corev1ac.PodTemplateSpec().
		WithLabels(j.Labels).
		WithAnnotations(DefaultAnnotations(mainContainer)).
		WithAnnotations(j.PodAnnotations).
		WithSpec(pod)
}

func (j Job) setResources(containers []corev1ac.ContainerApplyConfiguration) {
	resources := j.Resources
	if resources == nil {
		resources = defaultJobResources
	}

	for i := range containers {
		containers[i].Resources = convert.Must[*corev1ac.ResourceRequirementsApplyConfiguration](resources)
	}
}

func (j Job) needsManagedAccount() bool {
	return len(j.ServiceAccountAnnotations) > 0
}

func (j Job) serviceAccount() string {
	if j.needsManagedAccount() {
		return j.ManagedAccountName
	}

	return j.ServiceAccountName
}

// RenderServiceAccount returns the ServiceAccount that the operator creates for the pods, if they need one.
func (j Job) RenderServiceAccount(namespace string) []runtime.ApplyConfiguration {
	if !j.needsManagedAccount() {
		return nil
	}

	account := corev1ac.ServiceAccount(j.ManagedAccountName, namespace).WithAnnotations(j.ServiceAccountAnnotations)

	return []runtime.ApplyConfiguration{account}
}
