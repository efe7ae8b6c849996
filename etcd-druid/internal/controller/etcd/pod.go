package etcd

import (
	"encoding/json"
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
	"github.com/quartet-operators/quartet/shared/pods"
)

const (
	installContainer = "install-agent"
	etcdContainer    = "etcd"

	clientPort = "client"
	peerPort   = "server"
	reportPort = "agent"

	configChecksumAnnotation = "checksum/etcd-configmap"
	trustChecksumAnnotation  = "checksum/etcd-ca"
	// accountChecksumAnnotation restarts the pods for a new cloud identity, which admission gives only to a new pod.
	accountChecksumAnnotation = "checksum/service-account"
	// imageAnnotation is the image of etcd that a pod was rendered with. Admission may rewrite the one in its container.
	imageAnnotation = "etcd.quartet.dev/image"
)

// podTemplate must render the same design the same way in every release, or upgrading the operator
// would restart every cluster. The golden files guard that.
func (d design) podTemplate() *corev1ac.PodTemplateSpecApplyConfiguration {
	checksum := member.Checksum(d.configFiles())
	volumes, mounts := d.volumes()

	// The stock etcd image holds nothing but etcd, so the agent is brought in from its own.
	install := container(installContainer, d.Images.Agent, d.initResources()).
		WithCommand("/etcd-agent", "install", "--config-checksum", checksum).
		WithVolumeMounts(mount(configVolume, member.ConfigMount).WithReadOnly(true), mount(runVolume, member.RunMount))

	pod := corev1ac.PodSpec().
		WithServiceAccountName(d.Name).
		WithEnableServiceLinks(false).
		WithSecurityContext(podspec.SecurityContext(d.userID())).
		WithHostAliases(corev1ac.HostAlias().WithIP("127.0.0.1").WithHostnames(d.Name + "-local")).
		WithInitContainers(install).
		WithContainers(d.etcdContainer().WithVolumeMounts(mounts...)).
		WithVolumes(volumes...)

	d.addBackup(pod)

	if d.Defaults.AssignedUser && !*d.Spec.RunAsRoot && !podspec.MountsHostPath(pod) {
		pod.WithSecurityContext(podspec.PlatformSecurityContext())
	}

	scheduling := d.Spec.SchedulingConstraints
	scheduling.Affinity = d.affinity()
	podspec.SetScheduling(pod, scheduling)
	podspec.AddPullSecrets(pod, d.pullSecrets())
	pod.PriorityClassName = d.Spec.PriorityClassName

	return corev1ac.PodTemplateSpec().
		WithLabels(d.Spec.Labels).WithLabels(d.childLabels(d.Name, memberComponent)).
		WithAnnotations(d.podAnnotations(checksum)).
		WithSpec(pod)
}

// podAnnotations are the defaults, then the user's, and last those that the operator relies on.
func (d design) podAnnotations(configChecksum string) map[string]string {
	annotations := map[string]string{}
	if d.Defaults.Edition > 0 {
		annotations = podspec.DefaultAnnotations(etcdContainer)
	}

	maps.Copy(annotations, d.Spec.Annotations)
	maps.Copy(annotations, d.sidecarAnnotations())
	annotations[configChecksumAnnotation] = configChecksum

	if d.Defaults.Edition > 0 {
		annotations[editionAnnotation] = strconv.Itoa(d.Defaults.Edition)
		annotations[imageAnnotation] = d.Images.Etcd
	}

	if d.TrustChecksum != "" {
		annotations[trustChecksumAnnotation] = d.TrustChecksum
	}

	if identity := d.Spec.ServiceAccountAnnotations; len(identity) > 0 {
		annotations[accountChecksumAnnotation] = member.Checksum(fmt.Appendf(nil, "%q", identity), nil)
	}

	for ring, leaves := range leavesOf {
		if d.issues(ring) {
			annotations[issuedAnnotation(ring)] = d.issuedSecret(leaves[0])
		}
	}

	return annotations
}

func (d design) initResources() *corev1.ResourceRequirements {
	if d.Defaults.Edition == 0 || d.GivenBackup.Resources != nil {
		return d.Spec.Backup.Resources
	}

	return podspec.InitResources(d.Spec.Etcd.Resources)
}

func (d design) pullSecrets() []corev1.LocalObjectReference {
	return pods.PullSecrets(strings.Fields(d.Defaults.PullSecrets)).Or(d.Spec.ImagePullSecrets)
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

	return podspec.NonRootID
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
