package podspec

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/pods"
)

// NonRootID is the user and group of the operator's pods, unless the platform assigns them.
const NonRootID = 65532

// SecurityContext makes a pod run as the given user and group.
func SecurityContext(id int64) *corev1ac.PodSecurityContextApplyConfiguration {
	return PlatformSecurityContext().
		WithRunAsNonRoot(id != 0).
		WithRunAsUser(id).
		WithRunAsGroup(id).
		WithFSGroup(id)
}

// PlatformSecurityContext names no user or group. OpenShift assigns its own, and refuses a pod that names others.
func PlatformSecurityContext() *corev1ac.PodSecurityContextApplyConfiguration {
	return corev1ac.PodSecurityContext().
		WithRunAsNonRoot(true).
		WithSeccompProfile(corev1ac.SeccompProfile().WithType(corev1.SeccompProfileTypeRuntimeDefault))
}

// MountsHostPath reports whether the pod has a hostPath volume. Such a pod runs under a privileged policy, which
// does not assign a user.
func MountsHostPath(pod *corev1ac.PodSpecApplyConfiguration) bool {
	return slices.ContainsFunc(pod.Volumes, func(volume corev1ac.VolumeApplyConfiguration) bool {
		return volume.HostPath != nil
	})
}

// RestrictedContainer returns a container with no capabilities and a read-only root file system.
func RestrictedContainer(name, image string) *corev1ac.ContainerApplyConfiguration {
	security := corev1ac.SecurityContext().
		WithAllowPrivilegeEscalation(false).
		WithReadOnlyRootFilesystem(true).
		WithCapabilities(corev1ac.Capabilities().WithDrop("ALL"))

	return corev1ac.Container().
		WithName(name).
		WithImage(image).
		WithImagePullPolicy(corev1.PullIfNotPresent).
		WithSecurityContext(security)
}

// DefaultAnnotations prepare a pod for injected containers. They ask a service mesh to start its proxy first and
// stop it last, and they make kubectl choose the main container.
func DefaultAnnotations(mainContainer string) map[string]string {
	annotations := pods.MeshAnnotations()
	annotations["kubectl.kubernetes.io/default-container"] = mainContainer

	return annotations
}

// SetScheduling copies the constraints into a pod.
func SetScheduling(pod *corev1ac.PodSpecApplyConfiguration, constraints v1alpha1.SchedulingConstraints) {
	pod.NodeSelector = constraints.NodeSelector
	pod.Affinity = convert.Must[*corev1ac.AffinityApplyConfiguration](constraints.Affinity)
	pod.Tolerations = convert.Must[[]corev1ac.TolerationApplyConfiguration](constraints.Tolerations)

	spread := constraints.TopologySpreadConstraints
	pod.TopologySpreadConstraints = convert.Must[[]corev1ac.TopologySpreadConstraintApplyConfiguration](spread)
}

// AddPullSecrets adds each name once, because server-side apply refuses a list that repeats one.
func AddPullSecrets(pod *corev1ac.PodSpecApplyConfiguration, secrets []corev1.LocalObjectReference) {
	added := sets.New[string]()

	for _, secret := range secrets {
		if added.Has(secret.Name) {
			continue
		}

		added.Insert(secret.Name)
		pod.WithImagePullSecrets(corev1ac.LocalObjectReference().WithName(secret.Name))
	}
}

// WithBothServiceAccountFields returns a copy of the pod in which serviceAccountName and the deprecated
// serviceAccount agree. The API server fills each in from the other, so an account that was applied in only one of
// them could never be removed.
func WithBothServiceAccountFields(pod *corev1ac.PodSpecApplyConfiguration) *corev1ac.PodSpecApplyConfiguration {
	account := pod.ServiceAccountName
	if account == nil {
		account = pod.DeprecatedServiceAccount
	}

	result := *pod
	result.ServiceAccountName = account
	result.DeprecatedServiceAccount = account

	return &result
}

// EscapeVariables keeps the kubelet from expanding $(NAME) in one word of a container's command.
func EscapeVariables(word string) string {
	return strings.ReplaceAll(word, "$", "$$")
}

// Flag returns --name=value for a container's command. The value may be a user's text.
func Flag(name string, value any) string {
	return EscapeVariables(fmt.Sprintf("--%s=%v", name, value))
}
