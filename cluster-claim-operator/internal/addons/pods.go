package addons

import (
	"crypto/sha256"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
)

const (
	// settingsAnnotation holds a checksum, whose change restarts the pods of a DaemonSet.
	settingsAnnotation = "claims.quartet.dev/settings"
	// accountDir is where the kubelet mounts a pod's token and the cluster's CA.
	accountDir = "/var/run/secrets/kubernetes.io/serviceaccount"
)

// appLabels are those by which other tools, and owners' NetworkPolicies, find these pods.
func appLabels(app string) map[string]string {
	return map[string]string{"k8s-app": app}
}

func appSelector(app string) *metav1ac.LabelSelectorApplyConfiguration {
	return metav1ac.LabelSelector().WithMatchLabels(appLabels(app))
}

// daemonSet runs a pod on every worker. readAtStart is the text that the pod reads only at its start, such as its
// configuration file. The pods restart when it changes.
func daemonSet(
	name, readAtStart string, pod *corev1ac.PodSpecApplyConfiguration,
) *appsv1ac.DaemonSetApplyConfiguration {
	pod.WithPriorityClassName("system-node-critical").
		WithNodeSelector(map[string]string{corev1.LabelOSStable: "linux"}).
		WithTolerations(corev1ac.Toleration().WithOperator(corev1.TolerationOpExists))

	checksum := fmt.Sprintf("%.8x", sha256.Sum256([]byte(readAtStart)))
	template := corev1ac.PodTemplateSpec().
		WithLabels(appLabels(name)).
		WithAnnotations(map[string]string{settingsAnnotation: checksum}).
		WithSpec(pod)

	return appsv1ac.DaemonSet(name, metav1.NamespaceSystem).
		WithLabels(appLabels(name)).
		WithSpec(appsv1ac.DaemonSetSpec().WithSelector(appSelector(name)).WithTemplate(template))
}

func requests(cpu, memory string) *corev1ac.ResourceRequirementsApplyConfiguration {
	return corev1ac.ResourceRequirements().WithRequests(corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse(cpu),
		corev1.ResourceMemory: resource.MustParse(memory),
	})
}

func httpProbe(port int32, path string) *corev1ac.ProbeApplyConfiguration {
	return corev1ac.Probe().
		WithHTTPGet(corev1ac.HTTPGetAction().WithPort(intstr.FromInt32(port)).WithPath(path)).
		WithTimeoutSeconds(5)
}

func unprivileged() *corev1ac.SecurityContextApplyConfiguration {
	return corev1ac.SecurityContext().
		WithAllowPrivilegeEscalation(false).
		WithReadOnlyRootFilesystem(true).
		WithCapabilities(corev1ac.Capabilities().WithDrop("ALL"))
}

func envFromField(name, field string) *corev1ac.EnvVarApplyConfiguration {
	source := corev1ac.ObjectFieldSelector().WithAPIVersion("v1").WithFieldPath(field)

	return corev1ac.EnvVar().WithName(name).WithValueFrom(corev1ac.EnvVarSource().WithFieldRef(source))
}

func mount(volume, path string) *corev1ac.VolumeMountApplyConfiguration {
	return corev1ac.VolumeMount().WithName(volume).WithMountPath(path)
}

func configMapVolume(name string) *corev1ac.VolumeApplyConfiguration {
	return corev1ac.Volume().WithName(name).WithConfigMap(corev1ac.ConfigMapVolumeSource().WithName(name))
}
