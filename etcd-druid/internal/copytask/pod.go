package copytask

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/storepod"
)

const (
	copyContainer = "copy-backups"
	scratchVolume = "scratch"
	scratchMount  = "/var/scratch"
	nonRootID     = 65532
)

func podTemplate(s State) *corev1ac.PodTemplateSpecApplyConfiguration {
	spec := s.Task.Spec
	source := storepod.For("source", spec.SourceStore, storepod.HostPath(s.SourceSecret), nonRootID)
	target := storepod.For("target", spec.TargetStore, storepod.HostPath(s.TargetSecret), nonRootID)
	security := corev1ac.PodSecurityContext().
		WithRunAsNonRoot(true).WithRunAsUser(nonRootID).WithRunAsGroup(nonRootID).WithFSGroup(nonRootID).
		WithSeccompProfile(corev1ac.SeccompProfile().WithType(corev1.SeccompProfileTypeRuntimeDefault))
	if source.Location.Provider == store.Local {
		// The source stays its cluster's. Should that run as root, its files are open to root's group.
		source.Mounts[0].WithReadOnly(true)
		security.WithSupplementalGroups(0)
	}
	resources := corev1ac.ResourceRequirements().WithRequests(corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("50m"), corev1.ResourceMemory: resource.MustParse("64Mi"),
	})
	worker := corev1ac.Container().WithName(copyContainer).WithImage(s.Image).WithImagePullPolicy(corev1.PullIfNotPresent).
		WithCommand(command(spec, source, target)...).
		WithResources(resources).
		WithVolumeMounts(slices.Concat(source.Mounts, target.Mounts)...).
		WithVolumeMounts(corev1ac.VolumeMount().WithName(scratchVolume).WithMountPath(scratchMount)).
		WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError).
		WithSecurityContext(corev1ac.SecurityContext().
			WithAllowPrivilegeEscalation(false).WithReadOnlyRootFilesystem(true).WithCapabilities(corev1ac.Capabilities().WithDrop("ALL")))
	pod := corev1ac.PodSpec().
		WithRestartPolicy(corev1.RestartPolicyNever).
		WithAutomountServiceAccountToken(false).
		WithEnableServiceLinks(false).
		WithSecurityContext(security).
		WithContainers(worker).
		WithVolumes(slices.Concat(source.Volumes, target.Volumes)...).
		WithVolumes(corev1ac.Volume().WithName(scratchVolume).WithEmptyDir(corev1ac.EmptyDirVolumeSource()))
	if prepare := storepod.PrepareContainer("prepare-target", s.Image, target); prepare != nil {
		pod.WithInitContainers(prepare.WithResources(resources))
	}
	return corev1ac.PodTemplateSpec().
		WithLabels(spec.PodLabels).WithLabels(workerLabels(jobName(s.Task))).
		WithAnnotations(map[string]string{taskAnnotation: string(s.Task.UID)}).
		WithSpec(pod)
}

func command(spec v1alpha1.EtcdCopyBackupsTaskSpec, source, target storepod.Access) []string {
	words := []string{"/etcd-agent", "copy", "--scratch-dir=" + scratchMount, "--report=" + corev1.TerminationMessagePathDefault}
	flag := func(name string, value any) {
		words = append(words, storepod.Literal(fmt.Sprintf("--%s=%v", name, value)))
	}
	flag("source", source.Location)
	flag("target", target.Location)
	if source.CredentialsDir != "" {
		flag("source-credentials", source.CredentialsDir)
	}
	if target.CredentialsDir != "" {
		flag("target-credentials", target.CredentialsDir)
	}
	if spec.MaxBackups != nil {
		flag("max-backups", *spec.MaxBackups)
	}
	if spec.MaxBackupAge != nil {
		flag("max-backup-age", *spec.MaxBackupAge)
	}
	if wait := spec.WaitForFinalSnapshot; wait != nil && wait.Enabled {
		flag("wait-for-final-snapshot", true)
		if wait.Timeout != nil {
			flag("final-snapshot-timeout", wait.Timeout.Duration)
		}
	}
	return words
}
