// Package etcdbackup reconciles the EtcdBackup kind. Its registry, below, lists what it does. The operator
// never calls etcd or the store: what it knows of them, the Jobs' pods have told it.
package etcdbackup

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/etcd-druid/internal/shortway"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
)

const (
	// ControllerName names the controller in logs and metrics.
	ControllerName = "etcdbackup-controller"

	stepSpec    = "spec"
	stepKeys    = "keys"
	stepAccount = "service-account"
	stepCronJob = "cronjob"
)

// Definition describes the kind to the library.
type Definition = component.Definition[*v1beta1.EtcdBackup, State]

// Define describes the EtcdBackup kind.
func Define(agentImage string, hostRoots storeaccess.HostRoots, pullSecrets pods.PullSecrets) Definition {
	type (
		action = component.Action[State]
		part   = component.Component[State]
		kinds  = []component.Kind
	)

	return Definition{
		Operator:  shortway.Operator,
		Finalizer: v1beta1.Finalizer,
		New:       func() *v1beta1.EtcdBackup { return &v1beta1.EtcdBackup{} },
		Observe:   observer{agentImage, hostRoots, pullSecrets}.observe,
		Registry: component.Registry[State]{
			// A refused edit leaves the CronJob running, so its runs still have to end.
			action{Name: "sidecars", Run: stopSidecars},
			action{Name: stepSpec, Run: requireValidSpec},
			part{
				Name:   stepKeys,
				Needs:  []string{stepSpec},
				Owns:   kinds{{Object: &corev1.Secret{}}},
				Render: renderKeys,
			},
			part{
				Name:   stepAccount,
				Needs:  []string{stepSpec},
				Owns:   kinds{{Object: &corev1.ServiceAccount{}}},
				Render: renderAccount,
			},
			part{
				Name:   stepCronJob,
				Needs:  []string{stepKeys, stepAccount},
				Owns:   kinds{{Object: &batchv1.CronJob{}, TakeOver: true}},
				Render: renderCronJob,
			},
			action{Name: "runs", Needs: []string{stepCronJob}, Run: judgeRuns},
		},
		Status:     writeStatus,
		Review:     review,
		Describe:   describe,
		References: []client.Object{&corev1.Secret{}, &v1alpha1.Etcd{}, &v1beta1.EtcdCluster{}},
		Watches: []component.Watch{
			{Object: &batchv1.Job{}, Resource: backupOf},
			{Object: &corev1.Pod{}, Resource: backupOf},
		},
		// No watch tells of a run that has not started.
		SyncPeriod: time.Minute,
	}
}

func backupOf(object client.Object) client.ObjectKey {
	return client.ObjectKey{Namespace: object.GetNamespace(), Name: object.GetLabels()[backupLabel]}
}

// EtcdBackupReconciler runs the Definition.
type EtcdBackupReconciler struct { //nolint:revive // Upstream's name.
	*component.Reconciler[*v1beta1.EtcdBackup, State]
	AgentImage  string
	HostRoots   storeaccess.HostRoots
	PullSecrets pods.PullSecrets
}

// SetupWithManager connects the reconciler to the manager's clients, and has the manager run it.
func (r *EtcdBackupReconciler) SetupWithManager(mgr manager.Manager) (err error) {
	r.Reconciler, err = component.NewReconciler(Define(r.AgentImage, r.HostRoots, r.PullSecrets), component.ClientsOf(mgr, ControllerName))
	if err != nil {
		return err
	}

	return r.RegisterWithManager(mgr, ControllerName)
}
