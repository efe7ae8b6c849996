package etcd

import (
	"fmt"
	"maps"
	"path"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/pods"
)

const (
	installContainer = "install-agent"
	etcdContainer    = "etcd"

	clientPortName = "client"
	peerPortName   = "server"
	agentPortName  = "agent"

	loopbackAddress = "127.0.0.1"
	rootUserID      = 0
)

// A change to any of these annotations changes the pod template, and so restarts the members.
const (
	configChecksumAnnotation = "checksum/etcd-configmap"
	trustChecksumAnnotation  = "checksum/etcd-ca"
	// accountChecksumAnnotation covers the ServiceAccount's annotations. Admission gives a cloud identity only to
	// a new pod.
	accountChecksumAnnotation = "checksum/service-account"
	// imageAnnotation holds the image of etcd that a pod was rendered with. Admission may rewrite the container's.
	imageAnnotation = "etcd.quartet.dev/image"
)

// podTemplate must render the same desired cluster in the same way in every release. Otherwise upgrading the
// operator would restart every cluster. The golden files check that.
func (d desiredCluster) podTemplate() *corev1ac.PodTemplateSpecApplyConfiguration {
	configChecksum := member.Checksum(d.configFiles())

	pod := corev1ac.PodSpec().
		WithServiceAccountName(d.Name).
		WithEnableServiceLinks(false).
		WithHostAliases(corev1ac.HostAlias().WithIP(loopbackAddress).WithHostnames(d.localHostname())).
		WithInitContainers(d.installContainer(configChecksum)).
		WithContainers(d.etcdContainer()).
		WithVolumes(d.volumes()...)

	if hasStore(d.Spec) {
		d.addBackup(pod)
	}

	// This depends on the volumes, so it comes after the backup's.
	pod.WithSecurityContext(d.securityContext(pod))

	scheduling := d.Spec.SchedulingConstraints
	scheduling.Affinity = d.affinity()

	podspec.SetScheduling(pod, scheduling)
	podspec.AddPullSecrets(pod, d.pullSecrets())
	pod.PriorityClassName = d.Spec.PriorityClassName

	// The operator's labels come last, so that they override the user's.
	return corev1ac.PodTemplateSpec().
		WithLabels(d.Spec.Labels).
		WithLabels(d.statefulSetLabels()).
		WithAnnotations(d.podAnnotations(configChecksum)).
		WithSpec(pod)
}

// podAnnotations lets the user's annotations override the defaults, but not those that the operator relies on.
func (d desiredCluster) podAnnotations(configChecksum string) map[string]string {
	annotations := map[string]string{}
	if !d.Defaults.isLegacy() {
		annotations = podspec.DefaultAnnotations(etcdContainer)
	}

	maps.Copy(annotations, d.Spec.Annotations)
	maps.Copy(annotations, d.updatedSidecarAnnotations())
	annotations[configChecksumAnnotation] = configChecksum

	if !d.Defaults.isLegacy() {
		annotations[editionAnnotation] = strconv.Itoa(d.Defaults.Edition)
		annotations[imageAnnotation] = d.Images.Etcd
	}

	if d.TrustChecksum != "" {
		annotations[trustChecksumAnnotation] = d.TrustChecksum
	}

	if identity := d.Spec.ServiceAccountAnnotations; len(identity) > 0 {
		// fmt prints a map in the order of its keys.
		annotations[accountChecksumAnnotation] = member.Checksum(fmt.Appendf(nil, "%q", identity), nil)
	}

	for _, ca := range allCAs {
		if d.issues(ca) {
			annotations[issuedAnnotation(ca)] = d.mountedSecretName(ca)
		}
	}

	return annotations
}

// installContainer copies the agent into the pod, because the stock image of etcd holds nothing but etcd.
func (d desiredCluster) installContainer(configChecksum string) *corev1ac.ContainerApplyConfiguration {
	return podspec.RestrictedContainer(installContainer, d.Images.Agent).
		WithResources(resourcesOf(d.initResources())).
		WithCommand("/etcd-agent", "install", "--config-checksum", configChecksum).
		WithVolumeMounts(
			mount(configVolume, member.ConfigMount).WithReadOnly(true),
			mount(runVolume, member.RunMount),
		)
}

func (d desiredCluster) etcdContainer() *corev1ac.ContainerApplyConfiguration {
	server := d.Spec.Etcd

	readiness := agentProbe("/readyz").WithPeriodSeconds(2).WithFailureThreshold(3)

	// Liveness checks only the agent. Killing a member that lacks a quorum would only keep the quorum from forming.
	liveness := agentProbe("/livez").WithPeriodSeconds(10).WithFailureThreshold(6)

	return d.dataContainer(etcdContainer, d.Images.Etcd).
		WithResources(resourcesOf(server.Resources)).
		WithCommand(path.Join(member.RunMount, "etcd-agent"), "run").
		WithPorts(
			containerPort(clientPortName, *server.ClientPort),
			containerPort(peerPortName, *server.ServerPort),
			containerPort(agentPortName, *server.WrapperPort),
		).
		WithEnv(
			envFromPod(member.PodNameEnv, "metadata.name"),
			envFromPod(member.PodNamespaceEnv, "metadata.namespace"),
			envFromPod(member.PodUIDEnv, "metadata.uid"),
		).
		WithEnv(envOf(server.Env)...).
		WithVolumeMounts(tlsMounts(d.clientTLSVolumes())...).
		WithVolumeMounts(tlsMounts(d.peerTLSVolumes())...).
		WithVolumeMounts(mountsOf(server.VolumeMounts)...).
		WithReadinessProbe(readiness).
		WithLivenessProbe(liveness)
}

// dataContainer returns a container that works on the member's volume, and reads the operator's orders.
func (d desiredCluster) dataContainer(name, image string) *corev1ac.ContainerApplyConfiguration {
	container := podspec.RestrictedContainer(name, image).
		WithVolumeMounts(
			mount(d.claimTemplateName(), member.DataMount),
			mount(runVolume, member.RunMount),
			mount(orderVolume, member.OrderMount).WithReadOnly(true),
		)

	// The volume may hold files from when the members ran as another user.
	if *d.Spec.RunAsRoot {
		container.SecurityContext.Capabilities.WithAdd("DAC_OVERRIDE", "FOWNER")
	}

	return container
}

func (d desiredCluster) securityContext(
	pod *corev1ac.PodSpecApplyConfiguration,
) *corev1ac.PodSecurityContextApplyConfiguration {
	// A platform assigns no user to a pod that needs a privileged policy.
	needsPrivileges := *d.Spec.RunAsRoot || podspec.MountsHostPath(pod)
	if d.Defaults.AssignedUser && !needsPrivileges {
		return podspec.PlatformSecurityContext()
	}

	return podspec.SecurityContext(d.userID())
}

func (d desiredCluster) userID() int64 {
	if *d.Spec.RunAsRoot {
		return rootUserID
	}

	return podspec.NonRootID
}

func (d desiredCluster) initResources() *corev1.ResourceRequirements {
	if d.Defaults.isLegacy() || d.BackupAsWritten.Resources != nil {
		return d.Spec.Backup.Resources
	}

	return podspec.InitResources(d.Spec.Etcd.Resources)
}

func (d desiredCluster) pullSecrets() []corev1.LocalObjectReference {
	defaults := pods.PullSecrets(strings.Fields(d.Defaults.PullSecrets))

	return defaults.Or(d.Spec.ImagePullSecrets)
}

func containerPort(name string, number int32) *corev1ac.ContainerPortApplyConfiguration {
	return corev1ac.ContainerPort().WithName(name).WithProtocol(corev1.ProtocolTCP).WithContainerPort(number)
}

func agentProbe(urlPath string) *corev1ac.ProbeApplyConfiguration {
	get := corev1ac.HTTPGetAction().WithPath(urlPath).WithPort(intstr.FromString(agentPortName))

	return corev1ac.Probe().WithTimeoutSeconds(2).WithHTTPGet(get)
}

func envFromPod(name, fieldPath string) *corev1ac.EnvVarApplyConfiguration {
	return corev1ac.EnvVar().WithName(name).WithValueFrom(corev1ac.EnvVarSource().WithFieldRef(podField(fieldPath)))
}

func podField(fieldPath string) *corev1ac.ObjectFieldSelectorApplyConfiguration {
	return corev1ac.ObjectFieldSelector().WithAPIVersion("v1").WithFieldPath(fieldPath)
}

func resourcesOf(resources *corev1.ResourceRequirements) *corev1ac.ResourceRequirementsApplyConfiguration {
	return new(convert.Must[corev1ac.ResourceRequirementsApplyConfiguration](resources))
}

func envOf(variables []corev1.EnvVar) []*corev1ac.EnvVarApplyConfiguration {
	return convert.Must[[]*corev1ac.EnvVarApplyConfiguration](variables)
}

func mountsOf(mounts []corev1.VolumeMount) []*corev1ac.VolumeMountApplyConfiguration {
	return convert.Must[[]*corev1ac.VolumeMountApplyConfiguration](mounts)
}
