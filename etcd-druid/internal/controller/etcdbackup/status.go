package etcdbackup

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
)

func writeStatus(backup *v1beta1.EtcdBackup, state State, report component.Report) []metav1.Condition {
	status := v1beta1.EtcdBackupStatus{Progress: backup.Status.Progress, Store: backup.Status.Store}

	// While an edit is refused, the snapshots still go to the old store.
	isSpecApplied := report.Step(stepCronJob).Done() && !report.Deleting
	if state.usesAgent() && isSpecApplied {
		status.Store = state.storeLocation().String()
	}

	if cronJob := state.CronJob; cronJob != nil {
		status.Active = int32(len(cronJob.Status.Active))
		status.LastScheduleTime = cronJob.Status.LastScheduleTime
		status.LastSuccessfulTime = state.lastSuccessTime()
	}

	for _, job := range state.Jobs {
		status.RunPod += job.Status.Active
	}

	if len(state.Jobs) > 0 {
		newest := state.Jobs[len(state.Jobs)-1]
		status.Succeeded = newest.Status.Succeeded
		status.Failed = newest.Status.Failed
	}

	backup.Status = status

	conditions := []metav1.Condition{backupReadyCondition(state, report)}

	// The library would report Ready, although no backups are taken.
	wouldBeReady := report.Outcome().Done() && !report.Deleting
	if state.isSuspended() && wouldBeReady {
		conditions = append(conditions, suspendedCondition(component.ConditionReady))
	}

	return conditions
}

func backupReadyCondition(state State, report component.Report) metav1.Condition {
	if current := report.Outcome(); !current.Done() {
		return metav1.Condition{
			Type:    v1alpha1.ConditionBackupReady,
			Status:  metav1.ConditionFalse,
			Reason:  current.Reason,
			Message: current.Message,
		}
	}

	if state.isSuspended() {
		return suspendedCondition(v1alpha1.ConditionBackupReady)
	}

	if message := latestResult(state).successMessage; message != "" {
		return metav1.Condition{
			Type:    v1alpha1.ConditionBackupReady,
			Status:  metav1.ConditionTrue,
			Reason:  "BackupSucceeded",
			Message: message,
		}
	}

	return metav1.Condition{
		Type:    v1alpha1.ConditionBackupReady,
		Status:  metav1.ConditionUnknown,
		Reason:  "NoRunYet",
		Message: "no run has ended yet; the schedule is " + scheduleOf(state.Backup),
	}
}

func suspendedCondition(conditionType string) metav1.Condition {
	return metav1.Condition{
		Type:    conditionType,
		Status:  metav1.ConditionFalse,
		Reason:  "Suspended",
		Message: "no run starts while spec.job.suspend is true",
	}
}

// describe returns the runs' branch of the status command.
func describe(backup *v1beta1.EtcdBackup) []component.Branch {
	status := backup.Status

	var details []component.Branch

	if status.Store != "" {
		details = append(details, component.Branch{Text: "Store: " + status.Store})
	}

	if last := status.LastSuccessfulTime; last != nil {
		details = append(details, component.Branch{Text: "Last success: " + last.UTC().Format("2006-01-02 15:04:05 MST")})
	}

	if status.Active > 0 {
		details = append(details, component.Branch{Text: "One is under way"})
	}

	return []component.Branch{{Text: "Runs, on the schedule " + scheduleOf(backup), Branches: details}}
}
