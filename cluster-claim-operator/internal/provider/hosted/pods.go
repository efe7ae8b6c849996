package hosted

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
)

// revisionAnnotation changes with the pod and with every file that it reads, some only at its start.
const revisionAnnotation = "claims.quartet.dev/revision"

// program is what differs between the containers of Kubernetes' three programs.
type program struct {
	name      string
	version   string
	arguments []string
	memory    string
	port      int32
	readyPath string
	alivePath string
}

func (s State) podTemplate(name string) *corev1ac.PodTemplateSpecApplyConfiguration {
	fit := s.settings.Pods

	pod := s.restrictedPod()
	place(pod, name, fit)

	inputs := []any{s.files(name)}

	switch name {
	case apiServer:
		s.addAPIServer(pod)
		inputs = append(inputs, s.etcdKeys.Data, s.files(tunnelServer))
	case controllerManager:
		s.addController(pod, program{name: name, port: 10257, arguments: s.controllerManagerArguments()})
	case scheduler:
		s.addController(pod, program{name: name, port: 10259, arguments: clientArguments()})
	}

	if len(fit.Labels)+len(fit.Annotations) > 0 {
		inputs = append(inputs, fit.Metadata)
	}

	revision := sha256.Sum256([]byte(seal.Text(append(inputs, pod))))

	return corev1ac.PodTemplateSpec().
		WithLabels(fit.Labels).
		WithLabels(podLabels(name)).
		WithAnnotations(fit.Annotations).
		WithAnnotations(map[string]string{revisionAnnotation: fmt.Sprintf("%.8x", revision)}).
		WithSpec(pod)
}

func (s State) addAPIServer(pod *corev1ac.PodSpecApplyConfiguration) {
	container := s.container(program{
		name:      apiServer,
		version:   s.Stages.ControlPlane.Version,
		arguments: s.apiServerArguments(),
		memory:    "384Mi",
		port:      apiPort,
		readyPath: "/readyz",
		// A restart does not bring etcd back.
		alivePath: "/livez?exclude=etcd",
	})

	mountSecret(pod, container, "etcd", etcdSecret, etcdDir)
	mountSecret(pod, container, "keys", apiServer, keysDir)
	s.addTunnelServer(pod, container)

	pod.WithContainers(container)
}

func (s State) addController(pod *corev1ac.PodSpecApplyConfiguration, controller program) {
	controller.version = s.Stages.Rest.Version
	controller.memory = "64Mi"
	controller.readyPath = "/healthz"
	controller.alivePath = "/healthz"

	container := s.container(controller)
	mountSecret(pod, container, "keys", controller.name, keysDir)

	pod.WithContainers(container)
}

func (s State) container(p program) *corev1ac.ContainerApplyConfiguration {
	podIP := corev1ac.EnvVarSource().
		WithFieldRef(corev1ac.ObjectFieldSelector().WithAPIVersion("v1").WithFieldPath("status.podIP"))

	// The official API server's file has this capability, and cannot be executed without it.
	security := unprivileged()
	security.Capabilities.WithAdd("NET_BIND_SERVICE")

	return corev1ac.Container().
		WithName(p.name).
		WithImage(s.kubernetesImage(p.name, p.version)).
		WithCommand(p.name).
		WithArgs(p.arguments...).
		WithEnv(corev1ac.EnvVar().WithName("POD_IP").WithValueFrom(podIP)).
		WithReadinessProbe(probe(corev1.URISchemeHTTPS, p.port, p.readyPath).WithPeriodSeconds(3).WithFailureThreshold(3)).
		WithLivenessProbe(probe(corev1.URISchemeHTTPS, p.port, p.alivePath).WithPeriodSeconds(20).WithFailureThreshold(15)).
		WithResources(s.resources(p.name, p.memory)).
		WithSecurityContext(security)
}

func (s State) kubernetesImage(name, version string) string {
	return s.settings.Registry + "/" + name + ":" + version
}

func podLabels(name string) map[string]string {
	return map[string]string{"app": name}
}

func (s State) restrictedPod() *corev1ac.PodSpecApplyConfiguration {
	security := corev1ac.PodSecurityContext().
		WithRunAsNonRoot(true).
		WithSeccompProfile(corev1ac.SeccompProfile().WithType(corev1.SeccompProfileTypeRuntimeDefault))

	if !s.assignsUserIDs {
		security.WithRunAsUser(65532)
	}

	return corev1ac.PodSpec().
		WithAutomountServiceAccountToken(false).
		WithEnableServiceLinks(false).
		WithSecurityContext(security)
}

func unprivileged() *corev1ac.SecurityContextApplyConfiguration {
	return corev1ac.SecurityContext().
		WithAllowPrivilegeEscalation(false).
		WithReadOnlyRootFilesystem(true).
		WithCapabilities(corev1ac.Capabilities().WithDrop("ALL"))
}

func probe(scheme corev1.URIScheme, port int32, path string) *corev1ac.ProbeApplyConfiguration {
	return corev1ac.Probe().
		WithHTTPGet(corev1ac.HTTPGetAction().WithScheme(scheme).WithPort(intstr.FromInt32(port)).WithPath(path)).
		WithTimeoutSeconds(10)
}

func mountSecret(
	pod *corev1ac.PodSpecApplyConfiguration,
	container *corev1ac.ContainerApplyConfiguration,
	volume, secret, dir string,
) {
	pod.WithVolumes(corev1ac.Volume().WithName(volume).WithSecret(corev1ac.SecretVolumeSource().WithSecretName(secret)))
	container.WithVolumeMounts(corev1ac.VolumeMount().WithName(volume).WithMountPath(dir).WithReadOnly(true))
}

func imagesOf(template *corev1ac.PodTemplateSpecApplyConfiguration) string {
	var images []string
	for _, container := range slices.Concat(template.Spec.Containers, template.Spec.InitContainers) {
		images = append(images, *container.Image)
	}

	return strings.Join(images, " and ")
}
