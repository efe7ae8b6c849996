package etcd

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// The conditions in this file are about the cluster's data: its database and its backups.

func databaseHealthyCondition(state State) metav1.Condition {
	const conditionType = v1alpha1.ConditionDatabaseHealthy

	cluster := state.Cluster

	if problem := cluster.DatabaseProblem(); !problem.Done() {
		return falseCondition(conditionType, problem.Reason, problem.Message)
	}

	switch {
	case cluster.HasDatabaseStatus():
		return trueCondition(conditionType, "NoAlarms", "there is no alarm; "+describeDefragmentation(state))
	case cluster.Quorate():
		return unknownCondition(conditionType, "AccessDenied",
			"etcd's authentication hides sizes and alarms from the agents, so there is no upkeep; "+
				"give the root role to the common name of their certificate")
	default:
		return unknownCondition(conditionType, "NoQuorum", "no member serves")
	}
}

func describeDefragmentation(state State) string {
	server := state.Desired.Spec.Etcd
	settings := state.Cluster.Maintenance

	message := fmt.Sprintf(
		"members are defragmented at %q, each within %s", *server.DefragmentationSchedule, settings.DefragmentTimeout)

	if settings.DefragmentThreshold > 0 {
		message += fmt.Sprintf(", and when %s is free", server.DefragmentationThreshold)
	}

	return message
}

func backupReadyCondition(state State) metav1.Condition {
	const conditionType = v1alpha1.ConditionBackupReady

	location := state.Cluster.Store
	report, leader := state.Cluster.BackupReport()

	switch {
	case location == nil:
		return falseCondition(conditionType, "NoProvider",
			"spec.backup.store.provider is not set, so no backups are taken")
	case leader == "":
		return unknownCondition(conditionType, "NoLeader", "the cluster has no leader, so no backups are taken")
	case report == nil || report.Store != *location:
		return falseCondition(conditionType, "NotRunning", fmt.Sprintf(
			"the leader, %s, does not back up to this store yet. "+
				"If that lasts beyond the rollout, see its container %s", leader, backupContainer))
	case report.State == member.BackupCurrent:
		return trueCondition(conditionType, "BackupSucceeded", "snapshots reach "+report.Store.String()+" on time")
	case report.State == member.BackupFailing:
		return falseCondition(conditionType, "BackupFailed", report.Problem)
	case report.State == member.BackupRefused:
		return falseCondition(conditionType, "StoreInUse", report.Problem)
	default:
		return unknownCondition(conditionType, "Starting", "the leader is starting the backups")
	}
}
