package etcdbackup

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	batchv1ac "k8s.io/client-go/applyconfigurations/batch/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
)

const (
	agentContainer = "snapshot"
	scratchMount   = "/var/scratch"
	tlsMount       = "/var/etcd-tls"

	// revisionAnnotation tells whether a Job is of the present spec, whatever admission has made of its template.
	revisionAnnotation = "etcd.quartet.dev/revision"

	retries = 2
	// deadline ends a run whose pod never starts, which would otherwise hold up all that follow.
	deadline = time.Hour
)

func (s State) fit() podspec.Job {
	spec := s.Backup.Spec

	return podspec.Job{
		PodSettings:        spec.PodSettings,
		Labels:             spec.PodLabels,
		Resources:          cmp.Or(spec.Resources, s.clusterResources()),
		ServiceAccountName: spec.ServiceAccountName,
		ManagedAccountName: s.Backup.Name + "-snapshots",
		DefaultPullSecrets: s.PullSecrets,
		AssignsUserIDs:     s.AssignsUserIDs,
	}
}

// clusterResources meet the namespace's limits if those of the cluster do. They are nil if that states none.
func (s State) clusterResources() *corev1.ResourceRequirements {
	switch {
	case s.Cluster != nil && s.Cluster.Spec.Template == nil && s.Cluster.Spec.Resources != nil:
		return podspec.HelperResources(s.Cluster.Spec.Resources)
	case s.Etcd != nil && s.Etcd.Spec.Etcd.Resources != nil:
		return podspec.HelperResources(s.Etcd.Spec.Etcd.Resources)
	}

	return nil
}

func renderAccount(s State) ([]runtime.ApplyConfiguration, error) {
	if !s.byAgent() {
		return nil, nil
	}

	return s.fit().RenderServiceAccount(s.Backup.Namespace), nil
}

func agentJob(s State) *batchv1ac.JobTemplateSpecApplyConfiguration {
	pod := agentPod(s)

	return batchv1ac.JobTemplateSpec().
		WithAnnotations(map[string]string{revisionAnnotation: revisionOf(pod)}).
		WithSpec(batchv1ac.JobSpec().WithBackoffLimit(retries).WithActiveDeadlineSeconds(int64(deadline.Seconds())).WithTemplate(pod))
}

func revisionOf(pod *corev1ac.PodTemplateSpecApplyConfiguration) string {
	text, err := json.Marshal(pod)
	if err != nil {
		panic(fmt.Sprintf("a pod template holds only plain data: %v", err))
	}

	sum := sha256.Sum256(text)

	return hex.EncodeToString(sum[:8])
}

func agentPod(s State) *corev1ac.PodTemplateSpecApplyConfiguration {
	access := storeaccess.For("store", storeSpec(s.Backup), s.hostPath(), podspec.NonRootID)
	from := originOf(s)
	access.Location.Region = location(s).Region

	agent := corev1ac.Container().WithName(agentContainer).WithImage(s.Image).WithImagePullPolicy(corev1.PullIfNotPresent).
		WithCommand(command(s, from, access)...).
		WithVolumeMounts(access.Mounts...).
		WithVolumeMounts(corev1ac.VolumeMount().WithName("scratch").WithMountPath(scratchMount)).
		WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError).
		WithSecurityContext(corev1ac.SecurityContext().
			WithAllowPrivilegeEscalation(false).WithReadOnlyRootFilesystem(true).WithCapabilities(corev1ac.Capabilities().WithDrop("ALL")))

	pod := corev1ac.PodSpec().
		WithVolumes(access.Volumes...).
		WithVolumes(corev1ac.Volume().WithName("scratch").WithEmptyDir(corev1ac.EmptyDirVolumeSource()))

	if from.caSecret != "" {
		pod.WithVolumes(corev1ac.Volume().WithName("tls").WithProjected(certificates(from)))
		agent.WithVolumeMounts(corev1ac.VolumeMount().WithName("tls").WithMountPath(tlsMount).WithReadOnly(true))
	}

	if prepare := storeaccess.PrepareContainer("prepare-store", s.Image, access); prepare != nil {
		pod.WithInitContainers(prepare)
	}

	return s.fit().Template(pod.WithContainers(agent), agentContainer).WithLabels(runLabels(s.Backup))
}

// certificates are optional, so that the agent starts and can say what is missing. A CA's own key stays out.
func certificates(from origin) *corev1ac.ProjectedVolumeSourceApplyConfiguration {
	volume := corev1ac.ProjectedVolumeSource().WithDefaultMode(0o440)
	for _, file := range []struct{ secret, key, path string }{
		{from.caSecret, from.caKey, source.CAKey},
		{from.clientSecret, source.CertKey, source.CertKey},
		{from.clientSecret, source.KeyKey, source.KeyKey},
	} {
		if file.secret != "" {
			volume.WithSources(corev1ac.VolumeProjection().WithSecret(corev1ac.SecretProjection().
				WithName(file.secret).WithOptional(true).WithItems(corev1ac.KeyToPath().WithKey(file.key).WithPath(file.path))))
		}
	}

	return volume
}

func command(s State, from origin, access storeaccess.Access) []string {
	words := []string{"/etcd-agent", "snapshot", "--scratch-dir=" + scratchMount, "--report=" + corev1.TerminationMessagePathDefault}
	flag := func(name string, value any) {
		words = append(words, podspec.EscapeVariables(fmt.Sprintf("--%s=%v", name, value)))
	}
	endpoints, _ := source.ParseEndpoints(from.endpoints, from.caSecret != "") // checkOrigin reports it.
	flag("endpoints", source.Join(endpoints))
	flag("network-wait", podspec.NetworkWait)
	flag("store", access.Location)
	flag("owner", s.Backup.Namespace+"/"+s.Backup.Name)

	if access.CredentialsDir != "" {
		flag("credentials", access.CredentialsDir)
	}

	if from.caSecret != "" {
		flag("tls-dir", tlsMount)
	}

	if keep := s.Backup.Spec.MaxBackups; keep != nil {
		flag("max-backups", *keep)
	}

	return words
}
