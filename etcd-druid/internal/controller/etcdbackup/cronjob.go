package etcdbackup

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/runtime"
	batchv1ac "k8s.io/client-go/applyconfigurations/batch/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/shortway"
)

const (
	backupLabel = "etcd.quartet.dev/backup"
	// containersAnnotation names the containers of a user's Job, with spaces between them.
	containersAnnotation = "etcd.quartet.dev/containers"
)

// runLabels bring a Job, or a pod of the agent, into the operator's cache.
func runLabels(backup *v1beta1.EtcdBackup) map[string]string {
	return map[string]string{"app.kubernetes.io/managed-by": shortway.Operator, backupLabel: backup.Name}
}

// scheduleOf spreads the backups that name no time over the hour.
func scheduleOf(backup *v1beta1.EtcdBackup) string {
	minute := crc32.ChecksumIEEE([]byte(backup.Namespace+"/"+backup.Name)) % 60
	return cmp.Or(strings.TrimSpace(backup.Spec.Job.Schedule), fmt.Sprintf("%d * * * *", minute))
}

func renderCronJob(s State) ([]runtime.ApplyConfiguration, error) {
	given := s.Backup.Spec.Job
	given.Schedule = scheduleOf(s.Backup)
	spec, err := shortway.Convert[batchv1ac.CronJobSpecApplyConfiguration](given)
	if err != nil {
		return nil, err
	}

	if s.byAgent() {
		spec.WithConcurrencyPolicy(batchv1.ForbidConcurrent).WithJobTemplate(agentJob(s))
	} else {
		completeUsersJob(spec.JobTemplate, s)
	}

	pod := spec.JobTemplate.WithLabels(runLabels(s.Backup)).Spec.Template
	pod.WithSpec(shortway.ClaimAccount(pod.Spec))

	return []runtime.ApplyConfiguration{batchv1ac.CronJob(s.Backup.Name, s.Backup.Namespace).WithSpec(spec)}, nil
}

func completeUsersJob(job *batchv1ac.JobTemplateSpecApplyConfiguration, s State) {
	var names []string

	containers := job.Spec.Template.Spec.Containers
	for i := range containers {
		containers[i].Env = withSettings(containers[i].Env, s)
		names = append(names, ptr.Deref(containers[i].Name, ""))
	}

	job.WithAnnotations(map[string]string{containersAnnotation: strings.Join(names, " ")})
}

// withSettings adds what upstream's image reads. A variable of the template's own stays only where the
// spec has nothing to put in its place.
func withSettings(own []corev1ac.EnvVarApplyConfiguration, s State) []corev1ac.EnvVarApplyConfiguration {
	cos := ptr.Deref(s.Backup.Spec.COS, v1beta1.COS{})
	plain := func(name, value string) *corev1ac.EnvVarApplyConfiguration {
		return corev1ac.EnvVar().WithName(name).WithValue(value)
	}

	// The empty value displaces the key that upstream's operator has written there.
	hidden := func(name, key string) *corev1ac.EnvVarApplyConfiguration {
		if keysName(s.Backup) == "" {
			return plain(name, "")
		}

		return plain(name, "").WithValueFrom(corev1ac.EnvVarSource().WithSecretKeyRef(corev1ac.SecretKeySelector().WithName(keysName(s.Backup)).WithKey(key)))
	}

	for _, setting := range []*corev1ac.EnvVarApplyConfiguration{
		plain("OPTIONTYPE", "backup"), plain("BUCKET", cos.Bucket), plain("FILENAME", cos.Filename),
		hidden("AK", idKey), hidden("SK", secretKey), plain("REGION", cos.Region), plain("ENDPOINTS", originOf(s).endpoints),
	} {
		sameName := func(variable corev1ac.EnvVarApplyConfiguration) bool { return ptr.Equal(variable.Name, setting.Name) }
		if *setting.Value != "" || setting.ValueFrom != nil || !slices.ContainsFunc(own, sameName) {
			own = append(slices.DeleteFunc(own, sameName), *setting)
		}
	}

	return own
}
