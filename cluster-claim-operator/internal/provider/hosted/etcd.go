package hosted

import (
	"fmt"
	"path"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	maxEtcdMembers = 3
	// patienceWithEtcd is long, because etcd-druid times its own waits and reports when it is stalled.
	patienceWithEtcd = 2 * time.Hour
)

func (s State) renderEtcd() runtime.ApplyConfiguration {
	metadata := metav1.ObjectMeta{Namespace: s.ownNamespace, Name: etcdName}

	return Etcd.Render(metadata, foreignkind.Fields{"spec": s.etcdSpec()})
}

// etcdSpec is the administrator's, with the fields that a control plane depends on.
func (s State) etcdSpec() foreignkind.Fields {
	spec := runtime.DeepCopyJSON(s.settings.Etcd)

	// Setting fails only where the administrator has put a value of the wrong type, which the API server then refuses.
	set := func(value any, fieldPath ...string) {
		_ = unstructured.SetNestedField(spec, value, fieldPath...)
	}

	set(int64(min(s.MasterNum, maxEtcdMembers)), "replicas")
	set(true, "certificates", "client")
	set(true, "certificates", "peer")

	store, hasStore, _ := unstructured.NestedMap(spec, "backup", "store")
	if !hasStore {
		return spec
	}

	// All clusters share the store, so each gets a prefix of its own.
	prefix, _ := store["prefix"].(string)
	set(path.Join(prefix, s.ownNamespace), "backup", "store", "prefix")

	if store["secretRef"] != nil {
		set(foreignkind.Fields{"name": storeSecret}, "backup", "store", "secretRef")
	}

	return spec
}

func (s State) hasBackupStore() bool {
	_, found, _ := unstructured.NestedMap(s.settings.Etcd, "backup", "store")

	return found
}

// AwaitEtcd holds back the pods of a new control plane, which would only crash without etcd. It never holds back a
// control plane that exists and has its certificate for etcd.
func (s State) AwaitEtcd() outcome.Outcome {
	exists := s.deployments[apiServer].Name != ""
	hasLogin := len(s.etcdLogin.Data) > 0

	if exists && hasLogin {
		return outcome.Done()
	}

	if etcd := s.etcdOutcome(); !etcd.Done() {
		return etcd
	}

	if !hasLogin {
		return outcome.Waiting("EtcdNotReady", "waiting for Secret %s", s.key(etcdSecret))
	}

	return outcome.Done()
}

func (s State) etcdOutcome() outcome.Outcome {
	key := s.key(etcdName)

	stalled := foreignkind.Condition(s.etcd, component.ConditionStalled)
	if stalled.Status == metav1.ConditionTrue {
		return outcome.Blocked("EtcdStalled", "Etcd %s needs an administrator: %s", key, stalled.Message)
	}

	ready := foreignkind.Condition(s.etcd, component.ConditionReady)
	if ready.Status != metav1.ConditionTrue {
		return outcome.Waiting("EtcdNotReady", "waiting for Etcd %s: %s", key, ready.Message).Within(patienceWithEtcd)
	}

	reconciling := foreignkind.Condition(s.etcd, component.ConditionReconciling)
	if reconciling.Status == metav1.ConditionTrue {
		waiting := outcome.Waiting("EtcdChanging", "waiting for Etcd %s: %s", key, reconciling.Message)

		return waiting.Within(patienceWithEtcd)
	}

	return outcome.Done()
}

func (s State) backedUpCondition() metav1.Condition {
	if !s.hasBackupStore() {
		return component.Condition(clusterv1.ConditionBackedUp, false, "NoBackupStore",
			"the cluster's objects exist only on its volumes. An administrator can set hosted.etcd.backup.store")
	}

	backup := foreignkind.Condition(s.etcd, "BackupReady")
	if backup.Status != metav1.ConditionTrue {
		return component.Condition(clusterv1.ConditionBackedUp, false, "BackupNotReady",
			fmt.Sprintf("the backup of Etcd %s is not ready: %s", s.key(etcdName), backup.Message))
	}

	return component.Condition(clusterv1.ConditionBackedUp, true, "BackupReady",
		"the cluster's objects reach the backup store")
}
