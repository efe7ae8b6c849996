package etcdbackup

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/shared/component"
)

// ControllerName names the controller in logs and metrics.
const ControllerName = "etcdbackup-controller"

// The names of the steps, as status.pendingSteps shows them.
const (
	stepSidecars       = "sidecars"
	stepSpec           = "spec"
	stepKeys           = "keys"
	stepServiceAccount = "service-account"
	stepCronJob        = "cronjob"
	stepRuns           = "runs"
)

// Definition describes the EtcdBackup kind to the library.
type Definition = component.Definition[*v1beta1.EtcdBackup, State]

// Define describes the EtcdBackup kind.
func Define(settings config.ControllerConfiguration, agentImage string) Definition {
	return Definition{
		Operator:    operator.Name,
		Finalizer:   v1beta1.Finalizer,
		New:         func() *v1beta1.EtcdBackup { return &v1beta1.EtcdBackup{} },
		Observe:     observer{settings: settings, agentImage: agentImage}.observe,
		Registry:    registry(),
		Status:      writeStatus,
		Review:      review,
		Unsupported: unsupportedFields,
		Describe:    describe,
		References:  []client.Object{&corev1.Secret{}, &v1alpha1.Etcd{}, &v1beta1.EtcdCluster{}},
		Watches: []component.Watch{
			{Object: &batchv1.Job{}, Resource: backupOf},
			{Object: &corev1.Pod{}, Resource: backupOf},
		},
		// No watch reports a run that has failed to start.
		SyncPeriod: time.Minute,
	}
}

func registry() component.Registry[State] {
	return component.Registry[State]{
		// Ends the runs that only an injected sidecar keeps going. It does not need a valid spec, because a refused
		// edit leaves the CronJob running.
		component.Action[State]{
			Name: stepSidecars,
			Run:  endRunsHeldBySidecars,
		},
		component.Action[State]{
			Name: stepSpec,
			Run:  requireValidSpec,
		},
		// Moves the keys that spec.cos has in plain text into a Secret.
		component.Component[State]{
			Name:   stepKeys,
			Needs:  []string{stepSpec},
			Owns:   []component.Kind{{Object: &corev1.Secret{}}},
			Render: renderCOSKeys,
		},
		component.Component[State]{
			Name:   stepServiceAccount,
			Needs:  []string{stepSpec},
			Owns:   []component.Kind{{Object: &corev1.ServiceAccount{}}},
			Render: renderServiceAccount,
		},
		component.Component[State]{
			Name:   stepCronJob,
			Needs:  []string{stepKeys, stepServiceAccount},
			Owns:   []component.Kind{{Object: &batchv1.CronJob{}, TakeOver: true}},
			Render: renderCronJob,
		},
		// Reports runs that fail, cannot start or are overdue.
		component.Action[State]{
			Name:  stepRuns,
			Needs: []string{stepCronJob},
			Run:   checkRuns,
		},
	}
}

// backupOf names the EtcdBackup that a Job or a pod belongs to.
func backupOf(object client.Object) client.ObjectKey {
	return client.ObjectKey{Namespace: object.GetNamespace(), Name: object.GetLabels()[backupLabel]}
}

// EtcdBackupReconciler runs the Definition.
type EtcdBackupReconciler struct { //nolint:revive // Upstream's name.
	*component.Reconciler[*v1beta1.EtcdBackup, State]

	Settings   config.ControllerConfiguration
	AgentImage string
}

// SetupWithManager connects the reconciler to the manager's clients, and has the manager run it.
func (r *EtcdBackupReconciler) SetupWithManager(mgr manager.Manager) error {
	definition := Define(r.Settings, r.AgentImage)

	reconciler, err := component.NewReconciler(definition, component.ClientsOf(mgr, ControllerName))
	if err != nil {
		return err
	}

	r.Reconciler = reconciler

	return r.RegisterWithManager(mgr, ControllerName)
}
