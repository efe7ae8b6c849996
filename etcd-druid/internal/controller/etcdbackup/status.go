package etcdbackup

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
)

func writeStatus(backup *v1beta1.EtcdBackup, s State, report component.Report) []metav1.Condition {
	status := v1beta1.EtcdBackupStatus{Progress: backup.Status.Progress, Store: backup.Status.Store}

	// While an edit is refused, the snapshots still go where they went.
	if s.byAgent() && report.Step(stepCronJob).Done() && !report.Deleting {
		status.Store = location(s).String()
	}

	if s.CronJob != nil {
		from := s.CronJob.Status
		status.Active = int32(len(from.Active))
		status.LastScheduleTime = from.LastScheduleTime
		status.LastSuccessfulTime = s.lastSuccess()
	}

	for _, job := range s.Jobs {
		status.RunPod = status.RunPod + job.Status.Active
		status.Succeeded = job.Status.Succeeded
		status.Failed = job.Status.Failed
	}

	backup.Status = status

	conditions := []metav1.Condition{backupReady(s, report), idleFields(s).Condition()}
	if s.isSuspended() && report.Outcome().Done() && !report.Deleting {
		conditions = append(conditions, suspended(component.ConditionReady))
	}

	return conditions
}

func suspended(conditionType string) metav1.Condition {
	return component.Condition(conditionType, false, "Suspended", "no run starts while spec.job.suspend is true")
}

func backupReady(s State, report component.Report) metav1.Condition {
	_, success := lastRun(s)
	now := report.Outcome()
	switch {
	case !now.Done():
		return component.Condition(v1alpha1.ConditionBackupReady, false, now.Reason, now.Message)
	case s.isSuspended():
		return suspended(v1alpha1.ConditionBackupReady)
	case success != "":
		return component.Condition(v1alpha1.ConditionBackupReady, true, "BackupSucceeded", success)
	}

	return metav1.Condition{
		Type:    v1alpha1.ConditionBackupReady,
		Status:  metav1.ConditionUnknown,
		Reason:  "NoRunYet",
		Message: "no run has ended yet; the schedule is " + scheduleOf(s.Backup),
	}
}

func describe(backup *v1beta1.EtcdBackup) []component.Branch {
	runs := component.Branch{Text: "Runs, on the schedule " + scheduleOf(backup)}
	add := func(text string) { runs.Branches = append(runs.Branches, component.Branch{Text: text}) }
	if store := backup.Status.Store; store != "" {
		add("Store: " + store)
	}

	if last := backup.Status.LastSuccessfulTime; last != nil {
		add("Last success: " + last.UTC().Format("2006-01-02 15:04:05 MST"))
	}

	if backup.Status.Active > 0 {
		add("One is under way")
	}

	return []component.Branch{runs}
}
