package etcdbackup

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	batchv1ac "k8s.io/client-go/applyconfigurations/batch/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/shared/convert"
)

const (
	agentContainer = "snapshot"

	scratchVolume = "scratch"
	scratchMount  = "/var/scratch"
	tlsVolume     = "tls"
	tlsMount      = "/var/etcd-tls"
	tlsFileMode   = 0o440

	// revisionAnnotation holds a hash of the rendered pod. It shows whether a Job was created from the current spec,
	// whatever admission has changed in its template.
	revisionAnnotation = "etcd.quartet.dev/revision"
	revisionBytes      = 8

	agentBackoffLimit = 2
	// agentDeadline ends a run whose pod never starts, which would otherwise hold up all later runs.
	agentDeadline = time.Hour
)

func (s State) podSettings() podspec.Job {
	spec := s.Backup.Spec

	return podspec.Job{
		PodSettings:        spec.PodSettings,
		Labels:             spec.PodLabels,
		Resources:          s.agentResources(),
		ServiceAccountName: spec.ServiceAccountName,
		ManagedAccountName: s.Backup.Name + "-snapshots",
		DefaultPullSecrets: s.PullSecrets,
		AssignsUserIDs:     s.AssignsUserIDs,
	}
}

// agentResources returns the spec's resources, or else ones derived from the cluster's. Derived ones meet the
// namespace's limits if the cluster's do. The result is nil if neither states any.
func (s State) agentResources() *corev1.ResourceRequirements {
	isManagedCluster := s.Cluster != nil && s.Cluster.Spec.Template == nil

	switch {
	case s.Backup.Spec.Resources != nil:
		return s.Backup.Spec.Resources
	case isManagedCluster && s.Cluster.Spec.Resources != nil:
		return podspec.HelperResources(s.Cluster.Spec.Resources)
	case s.Etcd != nil && s.Etcd.Spec.Etcd.Resources != nil:
		return podspec.HelperResources(s.Etcd.Spec.Etcd.Resources)
	default:
		return nil
	}
}

func renderServiceAccount(state State) ([]runtime.ApplyConfiguration, error) {
	if !state.usesAgent() {
		return nil, nil
	}

	return state.podSettings().RenderServiceAccount(state.Backup.Namespace), nil
}

func agentJob(state State) *batchv1ac.JobTemplateSpecApplyConfiguration {
	pod := agentPod(state)

	spec := batchv1ac.JobSpec().
		WithBackoffLimit(agentBackoffLimit).
		WithActiveDeadlineSeconds(int64(agentDeadline.Seconds())).
		WithTemplate(pod)

	return batchv1ac.JobTemplateSpec().
		WithAnnotations(map[string]string{revisionAnnotation: revisionOf(pod)}).
		WithSpec(spec)
}

func revisionOf(pod *corev1ac.PodTemplateSpecApplyConfiguration) string {
	sum := sha256.Sum256(convert.Must[json.RawMessage](pod))

	return hex.EncodeToString(sum[:revisionBytes])
}

func agentPod(state State) *corev1ac.PodTemplateSpecApplyConfiguration {
	conn := state.connection()

	access := storeaccess.For("store", storeSpec(state.Backup), state.storeHostPath(), podspec.NonRootID)
	access.Location.Region = state.storeLocation().Region

	agent := podspec.RestrictedContainer(agentContainer, state.AgentImage).
		WithCommand(snapshotCommand(state.Backup, conn, access)...).
		WithVolumeMounts(access.Mounts...).
		WithVolumeMounts(corev1ac.VolumeMount().WithName(scratchVolume).WithMountPath(scratchMount)).
		WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError)

	pod := corev1ac.PodSpec().
		WithVolumes(access.Volumes...).
		WithVolumes(corev1ac.Volume().WithName(scratchVolume).WithEmptyDir(corev1ac.EmptyDirVolumeSource()))

	if conn.usesTLS() {
		pod.WithVolumes(corev1ac.Volume().WithName(tlsVolume).WithProjected(tlsFiles(conn)))
		agent.WithVolumeMounts(corev1ac.VolumeMount().WithName(tlsVolume).WithMountPath(tlsMount).WithReadOnly(true))
	}

	if prepare := storeaccess.PrepareContainer("prepare-store", state.AgentImage, access); prepare != nil {
		pod.WithInitContainers(prepare)
	}

	pod.WithContainers(agent)

	return state.podSettings().Template(pod, agentContainer).WithLabels(runLabels(state.Backup))
}

// tlsFiles returns the volume with the certificates. It names each key, so that the pod never gets a CA's private key.
func tlsFiles(conn connection) *corev1ac.ProjectedVolumeSourceApplyConfiguration {
	volume := corev1ac.ProjectedVolumeSource().
		WithDefaultMode(tlsFileMode).
		WithSources(secretFile(conn.caSecret, conn.caKey, source.CAKey))

	if conn.clientSecret != "" {
		volume.WithSources(
			secretFile(conn.clientSecret, source.CertKey, source.CertKey),
			secretFile(conn.clientSecret, source.PrivateKeyKey, source.PrivateKeyKey),
		)
	}

	return volume
}

// secretFile projects one key of a Secret. It is optional, so that the agent can start and report what is missing.
func secretFile(secretName, key, file string) *corev1ac.VolumeProjectionApplyConfiguration {
	secret := corev1ac.SecretProjection().
		WithName(secretName).
		WithOptional(true).
		WithItems(corev1ac.KeyToPath().WithKey(key).WithPath(file))

	return corev1ac.VolumeProjection().WithSecret(secret)
}

func snapshotCommand(backup *v1beta1.EtcdBackup, conn connection, access storeaccess.Access) []string {
	// checkConnection reports endpoints that do not parse.
	endpoints, _ := source.ParseEndpoints(conn.endpoints, conn.usesTLS())

	command := []string{
		"/etcd-agent", "snapshot",
		podspec.Flag("scratch-dir", scratchMount),
		podspec.Flag("report", corev1.TerminationMessagePathDefault),
		podspec.Flag("endpoints", source.Join(endpoints)),
		podspec.Flag("network-wait", podspec.NetworkWait),
		podspec.Flag("store", access.Location),
		podspec.Flag("owner", backup.Namespace+"/"+backup.Name),
	}

	if access.CredentialsDir != "" {
		command = append(command, podspec.Flag("credentials", access.CredentialsDir))
	}

	if conn.usesTLS() {
		command = append(command, podspec.Flag("tls-dir", tlsMount))
	}

	if count := backup.Spec.MaxBackups; count != nil {
		command = append(command, podspec.Flag("max-backups", *count))
	}

	return command
}
