package etcd

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
)

var (
	backupBehindGauge = component.Gauge[*v1alpha1.Etcd, State]{
		Name:  "quartet_etcd_backup_behind_seconds",
		Help:  "For how long an Etcd's store has not been up to date; 0 while it is.",
		Value: backupBehindSeconds,
	}

	quorumLostGauge = component.Gauge[*v1alpha1.Etcd, State]{
		Name:  "quartet_etcd_quorum_lost",
		Help:  "1 while an Etcd that has served, and is not hibernated, has no quorum.",
		Value: quorumLost,
	}
)

func backupBehindSeconds(etcd *v1alpha1.Etcd, state State) (value float64, applies bool) {
	takesBackups := state.Cluster.Store != nil && etcd.Spec.Replicas != 0

	backupReady := meta.FindStatusCondition(etcd.GetConditions(), v1alpha1.ConditionBackupReady)
	if !takesBackups || backupReady == nil {
		return 0, false
	}

	if backupReady.Status == metav1.ConditionTrue {
		return 0, true
	}

	return time.Since(backupReady.LastTransitionTime.Time).Seconds(), true
}

func quorumLost(etcd *v1alpha1.Etcd, _ State) (value float64, applies bool) {
	ready := meta.FindStatusCondition(etcd.GetConditions(), v1alpha1.ConditionReady)
	if ready != nil && ready.Reason == v1alpha1.ReasonQuorumLost {
		return 1, true
	}

	return 0, true
}
