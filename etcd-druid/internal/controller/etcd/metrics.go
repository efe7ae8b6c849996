package etcd

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
)

var backupAge = component.Gauge[*v1alpha1.Etcd, State]{
	Name: "quartet_etcd_backup_behind_seconds",
	Help: "For how long an Etcd's store has not been up to date; 0 while it is.",
	Value: func(etcd *v1alpha1.Etcd, s State) (float64, bool) {
		ready := meta.FindStatusCondition(etcd.GetConditions(), v1alpha1.ConditionBackupReady)
		if ready == nil || s.Cluster.Store == nil || etcd.Spec.Replicas == 0 {
			return 0, false
		}

		if ready.Status == metav1.ConditionTrue {
			return 0, true
		}

		return time.Since(ready.LastTransitionTime.Time).Seconds(), true
	},
}

var quorumLost = component.Gauge[*v1alpha1.Etcd, State]{
	Name: "quartet_etcd_quorum_lost",
	Help: "1 while an Etcd that has served, and is not hibernated, has no quorum.",
	Value: func(etcd *v1alpha1.Etcd, _ State) (float64, bool) {
		ready := meta.FindStatusCondition(etcd.GetConditions(), v1alpha1.ConditionReady)
		if ready != nil && ready.Reason == v1alpha1.ReasonQuorumLost {
			return 1, true
		}

		return 0, true
	},
}
