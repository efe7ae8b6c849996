package etcdbackup

import (
	"fmt"
	"hash/crc32"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/runtime"
	batchv1ac "k8s.io/client-go/applyconfigurations/batch/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/shared/convert"
)

// backupLabel holds the name of the EtcdBackup that a Job or a pod belongs to.
const backupLabel = "etcd.quartet.dev/backup"

// runLabels returns the labels of a backup's Jobs and of the agent's pods. The cache holds only those that have them.
func runLabels(backup *v1beta1.EtcdBackup) map[string]string {
	return map[string]string{operator.ManagedByLabel: operator.Name, backupLabel: backup.Name}
}

// scheduleOf returns the backup's cron line. Backups that name none run hourly, and are spread over the hour.
func scheduleOf(backup *v1beta1.EtcdBackup) string {
	const minutesInHour = 60

	if line := strings.TrimSpace(backup.Spec.Job.Schedule); line != "" {
		return line
	}

	minute := crc32.ChecksumIEEE([]byte(backup.Namespace+"/"+backup.Name)) % minutesInHour

	return fmt.Sprintf("%d * * * *", minute)
}

func renderCronJob(state State) ([]runtime.ApplyConfiguration, error) {
	backup := state.Backup

	// spec.job has the fields of a CronJob's spec, including the user's job template.
	settings := backup.Spec.Job
	settings.Schedule = scheduleOf(backup)

	spec, err := convert.To[*batchv1ac.CronJobSpecApplyConfiguration](settings)
	if err != nil {
		return nil, fmt.Errorf("spec.job: %w", err)
	}

	if state.usesAgent() {
		spec.WithConcurrencyPolicy(batchv1.ForbidConcurrent).WithJobTemplate(agentJob(state))
	} else {
		completeUsersJob(spec.JobTemplate, state)
	}

	spec.JobTemplate.WithLabels(runLabels(backup))

	pod := spec.JobTemplate.Spec.Template
	pod.Spec = podspec.WithBothServiceAccountFields(pod.Spec)

	return []runtime.ApplyConfiguration{batchv1ac.CronJob(backup.Name, backup.Namespace).WithSpec(spec)}, nil
}
