package copytask

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
)

const (
	copyContainer = "copy-backups"
	scratchVolume = "scratch"
	scratchMount  = "/var/scratch"
)

func (s State) fit() podspec.Job {
	spec := s.Task.Spec

	return podspec.Job{
		PodSettings:        spec.PodSettings,
		Labels:             spec.PodLabels,
		Resources:          spec.Resources,
		ServiceAccountName: spec.ServiceAccountName,
		ManagedAccountName: jobName(s.Task),
		DefaultPullSecrets: s.PullSecrets,
		AssignsUserIDs:     s.AssignsUserIDs,
	}
}

func renderAccount(s State) ([]runtime.ApplyConfiguration, error) {
	return s.fit().RenderServiceAccount(s.Task.Namespace), nil
}

func podTemplate(s State) *corev1ac.PodTemplateSpecApplyConfiguration {
	spec := s.Task.Spec
	source := storeaccess.For("source", spec.SourceStore, storeaccess.HostPath(s.SourceSecret), podspec.NonRootID)
	target := storeaccess.For("target", spec.TargetStore, storeaccess.HostPath(s.TargetSecret), podspec.NonRootID)

	// The source stays its cluster's.
	if source.Location.Provider == store.Local {
		source.Mounts[0].WithReadOnly(true)
	}

	worker := corev1ac.Container().WithName(copyContainer).WithImage(s.Image).WithImagePullPolicy(corev1.PullIfNotPresent).
		WithCommand(command(spec, source, target)...).
		WithVolumeMounts(slices.Concat(source.Mounts, target.Mounts)...).
		WithVolumeMounts(corev1ac.VolumeMount().WithName(scratchVolume).WithMountPath(scratchMount)).
		WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError).
		WithSecurityContext(corev1ac.SecurityContext().
			WithAllowPrivilegeEscalation(false).WithReadOnlyRootFilesystem(true).WithCapabilities(corev1ac.Capabilities().WithDrop("ALL")))

	pod := corev1ac.PodSpec().
		WithContainers(worker).
		WithVolumes(slices.Concat(source.Volumes, target.Volumes)...).
		WithVolumes(corev1ac.Volume().WithName(scratchVolume).WithEmptyDir(corev1ac.EmptyDirVolumeSource()))

	if prepare := storeaccess.PrepareContainer("prepare-target", s.Image, target); prepare != nil {
		pod.WithInitContainers(prepare)
	}

	template := s.fit().Template(pod, copyContainer)

	// Should the source's cluster run as root, its files are open to root's group.
	if source.Location.Provider == store.Local {
		template.Spec.SecurityContext.WithSupplementalGroups(0)
	}

	return template.WithLabels(workerLabels(jobName(s.Task))).WithAnnotations(map[string]string{taskAnnotation: string(s.Task.UID)})
}

func command(spec v1alpha1.EtcdCopyBackupsTaskSpec, source, target storeaccess.Access) []string {
	words := []string{"/etcd-agent", "copy", "--scratch-dir=" + scratchMount, "--report=" + corev1.TerminationMessagePathDefault}
	flag := func(name string, value any) {
		words = append(words, podspec.EscapeVariables(fmt.Sprintf("--%s=%v", name, value)))
	}
	flag("network-wait", podspec.NetworkWait)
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
