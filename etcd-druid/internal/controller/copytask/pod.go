package copytask

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
)

const (
	copyContainer = "copy-backups"
	scratchVolume = "scratch"
	scratchMount  = "/var/scratch"

	rootGroupID = 0
)

func (s State) podSettings() podspec.Job {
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

func renderServiceAccount(state State) ([]runtime.ApplyConfiguration, error) {
	return state.podSettings().RenderServiceAccount(state.Task.Namespace), nil
}

func newPodTemplate(state State) *corev1ac.PodTemplateSpecApplyConfiguration {
	spec := state.Task.Spec

	from := storeaccess.For("source", spec.SourceStore, storeaccess.HostPath(state.SourceSecret), podspec.NonRootID)
	to := storeaccess.For("target", spec.TargetStore, storeaccess.HostPath(state.TargetSecret), podspec.NonRootID)

	// The source still belongs to its cluster.
	isSourceLocal := from.Location.Provider == store.Local
	if isSourceLocal {
		from.Mounts[0].WithReadOnly(true)
	}

	worker := podspec.RestrictedContainer(copyContainer, state.AgentImage).
		WithCommand(copyCommand(state.Task, from, to)...).
		WithVolumeMounts(from.Mounts...).
		WithVolumeMounts(to.Mounts...).
		WithVolumeMounts(corev1ac.VolumeMount().WithName(scratchVolume).WithMountPath(scratchMount)).
		WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError)

	pod := corev1ac.PodSpec().
		WithContainers(worker).
		WithVolumes(from.Volumes...).
		WithVolumes(to.Volumes...).
		WithVolumes(corev1ac.Volume().WithName(scratchVolume).WithEmptyDir(corev1ac.EmptyDirVolumeSource()))

	if prepare := storeaccess.PrepareContainer("prepare-target", state.AgentImage, to); prepare != nil {
		pod.WithInitContainers(prepare)
	}

	template := state.podSettings().Template(pod, copyContainer)

	// If the source's cluster runs as root, its files can be read by root's group.
	if isSourceLocal {
		template.Spec.SecurityContext.WithSupplementalGroups(rootGroupID)
	}

	return template.
		WithLabels(workerLabels(jobName(state.Task))).
		WithAnnotations(map[string]string{taskUIDAnnotation: string(state.Task.UID)})
}

func copyCommand(task *v1alpha1.EtcdCopyBackupsTask, from, to storeaccess.Access) []string {
	command := []string{
		"/etcd-agent", "copy",
		podspec.Flag("scratch-dir", scratchMount),
		podspec.Flag("report", corev1.TerminationMessagePathDefault),
		podspec.Flag("network-wait", podspec.NetworkWait),
		podspec.Flag("source", from.Location),
		podspec.Flag("target", to.Location),
	}

	if from.CredentialsDir != "" {
		command = append(command, podspec.Flag("source-credentials", from.CredentialsDir))
	}

	if to.CredentialsDir != "" {
		command = append(command, podspec.Flag("target-credentials", to.CredentialsDir))
	}

	if count := task.Spec.MaxBackups; count != nil {
		command = append(command, podspec.Flag("max-backups", *count))
	}

	if days := task.Spec.MaxBackupAge; days != nil {
		command = append(command, podspec.Flag("max-backup-age", *days))
	}

	if wait := finalSnapshotSettings(task); wait.Enabled {
		command = append(command, podspec.Flag("wait-for-final-snapshot", true))

		if wait.Timeout != nil {
			command = append(command, podspec.Flag("final-snapshot-timeout", wait.Timeout.Duration))
		}
	}

	return command
}

func finalSnapshotSettings(task *v1alpha1.EtcdCopyBackupsTask) v1alpha1.WaitForFinalSnapshotSpec {
	return ptr.Deref(task.Spec.WaitForFinalSnapshot, v1alpha1.WaitForFinalSnapshotSpec{})
}
