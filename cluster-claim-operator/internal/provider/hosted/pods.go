package hosted

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

// revisionAnnotation changes with the pod and with every file that it reads, since some are read only at its start.
const revisionAnnotation = "claims.quartet.dev/revision"

const (
	controllerManagerPort = 10257
	schedulerPort         = 10259

	// nonRootUser is the usual unprivileged user of distroless images.
	nonRootUser = 65532
)

// program is what differs between the containers of Kubernetes' three programs.
type program struct {
	name      string
	version   string
	arguments []string
	// version1Memory is its request in a cluster whose settings have no resources.
	version1Memory string

	port          int32
	readinessPath string
	livenessPath  string
}

func podLabels(name string) map[string]string {
	return map[string]string{"app": name}
}

func podSelector(name string) *metav1ac.LabelSelectorApplyConfiguration {
	return metav1ac.LabelSelector().WithMatchLabels(podLabels(name))
}

func (s State) podTemplate(name string) *corev1ac.PodTemplateSpecApplyConfiguration {
	podSettings := s.settings.Pods

	pod := s.restrictedPod()
	applyPodSettings(pod, name, podSettings)

	switch name {
	case apiServer:
		s.addAPIServer(pod)
	case controllerManager:
		s.addController(pod, name, controllerManagerPort, s.controllerManagerArguments())
	case scheduler:
		s.addController(pod, name, schedulerPort, clientArguments())
	}

	// The operator's own labels and annotations come last, so that they win.
	return corev1ac.PodTemplateSpec().
		WithLabels(podSettings.Labels).
		WithLabels(podLabels(name)).
		WithAnnotations(podSettings.Annotations).
		WithAnnotations(map[string]string{revisionAnnotation: s.revisionOf(name, pod)}).
		WithSpec(pod)
}

// revisionOf returns a hash of all that a pod depends on. A change to the inputs or their order restarts every pod.
func (s State) revisionOf(name string, pod *corev1ac.PodSpecApplyConfiguration) string {
	inputs := []any{s.filesOf(name)}

	if name == apiServer {
		inputs = append(inputs, s.etcdLogin.Data, s.filesOf(tunnelServer))
	}

	metadata := s.settings.Pods.Metadata
	if len(metadata.Labels) > 0 || len(metadata.Annotations) > 0 {
		inputs = append(inputs, metadata)
	}

	inputs = append(inputs, pod)

	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(asjson.Text(inputs))))
}

func (s State) addAPIServer(pod *corev1ac.PodSpecApplyConfiguration) {
	container := s.container(program{
		name:           apiServer,
		version:        s.Stages.ControlPlane.Version,
		arguments:      s.apiServerArguments(),
		version1Memory: "384Mi",
		port:           apiPort,
		readinessPath:  "/readyz",
		// Restarting the API server does not bring etcd back.
		livenessPath: "/livez?exclude=etcd",
	})

	mountSecret(pod, container, secretMount{volume: "etcd", secret: etcdSecret, dir: etcdDir})
	mountSecret(pod, container, secretMount{volume: "keys", secret: apiServer, dir: keysDir})
	s.addTunnelServer(pod, container)

	pod.WithContainers(container)
}

// addController adds the controller manager or the scheduler. Those are upgraded after the API server.
func (s State) addController(pod *corev1ac.PodSpecApplyConfiguration, name string, port int32, arguments []string) {
	container := s.container(program{
		name:           name,
		version:        s.Stages.Rest.Version,
		arguments:      arguments,
		version1Memory: "64Mi",
		port:           port,
		readinessPath:  "/healthz",
		livenessPath:   "/healthz",
	})

	mountSecret(pod, container, secretMount{volume: "keys", secret: name, dir: keysDir})

	pod.WithContainers(container)
}

func (s State) container(p program) *corev1ac.ContainerApplyConfiguration {
	podIP := corev1ac.EnvVarSource().
		WithFieldRef(corev1ac.ObjectFieldSelector().WithAPIVersion("v1").WithFieldPath("status.podIP"))

	// The file of the official API server has this capability, and cannot be executed without it.
	security := unprivileged()
	security.Capabilities.WithAdd("NET_BIND_SERVICE")

	return corev1ac.Container().
		WithName(p.name).
		WithImage(s.kubernetesImage(p.name, p.version)).
		WithCommand(p.name).
		WithArgs(p.arguments...).
		WithEnv(corev1ac.EnvVar().WithName("POD_IP").WithValueFrom(podIP)).
		WithReadinessProbe(readinessProbe(corev1.URISchemeHTTPS, p.port, p.readinessPath)).
		WithLivenessProbe(livenessProbe(corev1.URISchemeHTTPS, p.port, p.livenessPath)).
		WithResources(s.resources(p.name, p.version1Memory)).
		WithSecurityContext(security)
}

func (s State) kubernetesImage(name, version string) string {
	return s.settings.Registry + "/" + name + ":" + version
}

// resources returns those in the cluster's settings. A cluster of format version 1 has none, and keeps the requests
// that it was created with.
func (s State) resources(container, version1Memory string) *corev1ac.ResourceRequirementsApplyConfiguration {
	configured := s.settings.Pods.Resources

	return cmp.Or(configured[container], configured[config.DefaultResources], config.Requests("50m", version1Memory))
}

// restrictedPod meets the Pod Security Standard "restricted".
func (s State) restrictedPod() *corev1ac.PodSpecApplyConfiguration {
	security := corev1ac.PodSecurityContext().
		WithRunAsNonRoot(true).
		WithSeccompProfile(corev1ac.SeccompProfile().WithType(corev1.SeccompProfileTypeRuntimeDefault))

	if !s.assignsUserIDs {
		security.WithRunAsUser(nonRootUser)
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

func readinessProbe(scheme corev1.URIScheme, port int32, path string) *corev1ac.ProbeApplyConfiguration {
	return httpProbe(scheme, port, path).WithPeriodSeconds(3).WithFailureThreshold(3)
}

// livenessProbe restarts a container only after five minutes of failures.
func livenessProbe(scheme corev1.URIScheme, port int32, path string) *corev1ac.ProbeApplyConfiguration {
	return httpProbe(scheme, port, path).WithPeriodSeconds(20).WithFailureThreshold(15)
}

func httpProbe(scheme corev1.URIScheme, port int32, path string) *corev1ac.ProbeApplyConfiguration {
	return corev1ac.Probe().
		WithHTTPGet(corev1ac.HTTPGetAction().WithScheme(scheme).WithPort(intstr.FromInt32(port)).WithPath(path)).
		WithTimeoutSeconds(10)
}

type secretMount struct {
	volume string
	secret string
	dir    string
}

func mountSecret(
	pod *corev1ac.PodSpecApplyConfiguration, container *corev1ac.ContainerApplyConfiguration, mount secretMount,
) {
	source := corev1ac.SecretVolumeSource().WithSecretName(mount.secret)

	pod.WithVolumes(corev1ac.Volume().WithName(mount.volume).WithSecret(source))
	container.WithVolumeMounts(corev1ac.VolumeMount().WithName(mount.volume).WithMountPath(mount.dir).WithReadOnly(true))
}
