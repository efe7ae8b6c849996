package opstask

import (
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/shared/component"
)

// ControllerName names the controller in logs and metrics.
const ControllerName = "etcdopstask-controller"

// The names of the steps, as status.pendingSteps shows them.
const (
	stepRun     = "run"
	stepRelease = "release"
	stepExpire  = "expire"
)

// Definition describes the EtcdOpsTask kind to the library.
type Definition = component.Definition[*v1alpha1.EtcdOpsTask, State]

// Define describes the EtcdOpsTask kind.
func Define(settings config.OpsTaskConfiguration) Definition {
	return Definition{
		Operator:   operator.Name,
		Finalizer:  v1alpha1.OpsTaskFinalizer,
		New:        func() *v1alpha1.EtcdOpsTask { return &v1alpha1.EtcdOpsTask{} },
		Observe:    observe,
		Registry:   registry(),
		Status:     writeStatus,
		References: []client.Object{&v1alpha1.Etcd{}},
		Watches:    []component.Watch{{Object: &corev1.ConfigMap{}, Resource: etcd.AssignedTask}},
		SyncPeriod: settings.RequeueInterval.Duration,
		Workers:    settings.ConcurrentSyncs,
	}
}

func registry() component.Registry[State] {
	return component.Registry[State]{
		// Admits the task, assigns it to its Etcd, and records how it has ended.
		component.Action[State]{
			Name: stepRun,
			Run:  runTask,
			Plan: plan,
		},
		// Frees the Etcd for the next task.
		component.Action[State]{
			Name:     stepRelease,
			Run:      releaseEtcdIfEnded,
			Teardown: releaseEtcd,
		},
		// Deletes the task after its time to live.
		component.Action[State]{
			Name:  stepExpire,
			Needs: []string{stepRelease},
			Run:   deleteIfExpired,
		},
	}
}
