package etcd

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	installContainer = "install-agent"
	etcdContainer    = "etcd"

	clientPort = "client"
	peerPort   = "server"
	reportPort = "agent"

	configChecksumAnnotation = "checksum/etcd-configmap"
	trustChecksumAnnotation  = "checksum/etcd-ca"

	nonRootID = 65532
)

// podTemplate must render the same design the same way in every release, or upgrading the operator
// would restart every cluster. The golden files guard that.
func (d design) podTemplate() *corev1ac.PodTemplateSpecApplyConfiguration {
	checksum := member.Checksum(d.configFiles())
	annotations := map[string]string{configChecksumAnnotation: checksum}
	if d.Defaults.Edition > 0 {
		annotations[editionAnnotation] = strconv.Itoa(d.Defaults.Edition)
	}
	maps.Copy(annotations, d.sidecarAnnotations())
	if d.TrustChecksum != "" {
		annotations[trustChecksumAnnotation] = d.TrustChecksum
	}
	for ring, leaves := range leavesOf {
		if d.issues(ring) {
			annotations[issuedAnnotation(ring)] = d.issuedSecret(leaves[0])
		}
	}
	volumes, mounts := d.volumes()

	// The stock etcd image holds nothing but etcd, so the agent is brought in from its own.
	install := container(installContainer, d.Images.Agent, d.Spec.Backup.Resources).
		WithCommand("/etcd-agent", "install", "--config-checksum", checksum).
		WithVolumeMounts(mount(configVolume, member.ConfigMount).WithReadOnly(true), mount(runVolume, member.RunMount))

	scheduling := d.Spec.SchedulingConstraints
	pod := corev1ac.PodSpec().
		WithServiceAccountName(d.Name).
		WithEnableServiceLinks(false).
		WithSecurityContext(d.podSecurity()).
		WithHostAliases(corev1ac.HostAlias().WithIP("127.0.0.1").WithHostnames(d.Name + "-local")).
		WithInitContainers(install).
		WithContainers(d.etcdContainer().WithVolumeMounts(mounts...)).
		WithVolumes(volumes...).
		WithTolerations(convertAll[corev1ac.TolerationApplyConfiguration](scheduling.Tolerations)...).
		WithTopologySpreadConstraints(convertAll[corev1ac.TopologySpreadConstraintApplyConfiguration](scheduling.TopologySpreadConstraints)...)
	d.addBackup(pod)
	pod.PriorityClassName = d.Spec.PriorityClassName
	if affinity := d.affinity(); affinity != nil {
		pod.WithAffinity(convert[corev1ac.AffinityApplyConfiguration](affinity))
	}
	return corev1ac.PodTemplateSpec().
		WithLabels(d.Spec.Labels).WithLabels(d.childLabels(d.Name, memberComponent)).
		WithAnnotations(d.Spec.Annotations).WithAnnotations(annotations).
		WithSpec(pod)
}

func (d design) etcdContainer() *corev1ac.ContainerApplyConfiguration {
	server := d.Spec.Etcd
	return d.volumeUser(container(etcdContainer, d.Images.Etcd, server.Resources)).
		WithCommand(path.Join(member.RunMount, "etcd-agent"), "run").
		WithPorts(port(clientPort, *server.ClientPort), port(peerPort, *server.ServerPort), port(reportPort, *server.WrapperPort)).
		WithEnv(fromPod(member.PodNameEnv, "metadata.name"), fromPod(member.PodNamespaceEnv, "metadata.namespace"), fromPod(member.PodUIDEnv, "metadata.uid")).
		WithEnv(convertAll[corev1ac.EnvVarApplyConfiguration](server.Env)...).
		WithReadinessProbe(probe("/readyz").WithPeriodSeconds(2).WithFailureThreshold(3)).
		// Liveness is the agent's alone. Killing a member for want of a quorum would only keep the quorum away.
		WithLivenessProbe(probe("/livez").WithPeriodSeconds(10).WithFailureThreshold(6))
}

// volumeUser lets root use a volume that holds files from when the members ran as another user.
func (d design) volumeUser(c *corev1ac.ContainerApplyConfiguration) *corev1ac.ContainerApplyConfiguration {
	if *d.Spec.RunAsRoot {
		c.SecurityContext.Capabilities.WithAdd("DAC_OVERRIDE", "FOWNER")
	}
	return c
}

func (d design) userID() int64 {
	if *d.Spec.RunAsRoot {
		return 0
	}
	return nonRootID
}

func (d design) podSecurity() *corev1ac.PodSecurityContextApplyConfiguration {
	id := d.userID()
	return corev1ac.PodSecurityContext().
		WithRunAsNonRoot(id != 0).WithRunAsUser(id).WithRunAsGroup(id).WithFSGroup(id).
		WithSeccompProfile(corev1ac.SeccompProfile().WithType(corev1.SeccompProfileTypeRuntimeDefault))
}

func container(name, image string, resources *corev1.ResourceRequirements) *corev1ac.ContainerApplyConfiguration {
	return corev1ac.Container().WithName(name).WithImage(image).WithImagePullPolicy(corev1.PullIfNotPresent).
		WithResources(convert[corev1ac.ResourceRequirementsApplyConfiguration](resources)).
		WithSecurityContext(corev1ac.SecurityContext().
			WithAllowPrivilegeEscalation(false).
			WithReadOnlyRootFilesystem(true).
			WithCapabilities(corev1ac.Capabilities().WithDrop("ALL")))
}

func port(name string, number int32) *corev1ac.ContainerPortApplyConfiguration {
	return corev1ac.ContainerPort().WithName(name).WithProtocol(corev1.ProtocolTCP).WithContainerPort(number)
}

func probe(urlPath string) *corev1ac.ProbeApplyConfiguration {
	return corev1ac.Probe().WithTimeoutSeconds(2).WithHTTPGet(corev1ac.HTTPGetAction().WithPath(urlPath).WithPort(intstr.FromString(reportPort)))
}

func fromPod(name, fieldPath string) *corev1ac.EnvVarApplyConfiguration {
	return corev1ac.EnvVar().WithName(name).WithValueFrom(corev1ac.EnvVarSource().WithFieldRef(podField(fieldPath)))
}

func podField(fieldPath string) *corev1ac.ObjectFieldSelectorApplyConfiguration {
	return corev1ac.ObjectFieldSelector().WithAPIVersion("v1").WithFieldPath(fieldPath)
}

// convert moves a value between two types with the same JSON form, such as an API type and its apply configuration.
func convert[To any](from any) *To {
	to := new(To)
	data, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(data, to)
	}
	if err != nil {
		panic(fmt.Sprintf("%T and %T have different JSON forms: %v", from, to, err))
	}
	return to
}

func convertAll[To, From any](from []From) []*To { return *convert[[]*To](from) }
