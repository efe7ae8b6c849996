// Package opstask reconciles the EtcdOpsTask kind. It admits a task, assigns it to its Etcd, whose
// controller does the work, and keeps the result.
package opstask

import (
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/shared/component"
)

// ControllerName names the controller in logs and metrics.
const ControllerName = "etcdopstask-controller"

const stepRun = "run"

// Definition describes the EtcdOpsTask kind to the library.
type Definition = component.Definition[*v1alpha1.EtcdOpsTask, State]

// Define describes the EtcdOpsTask kind.
func Define(settings config.OpsTaskConfiguration) Definition {
	type action = component.Action[State]
	return Definition{
		Operator:  etcd.OperatorName,
		Finalizer: v1alpha1.OpsTaskFinalizer,
		New:       func() *v1alpha1.EtcdOpsTask { return &v1alpha1.EtcdOpsTask{} },
		Observe:   observe,
		Registry: component.Registry[State]{
			action{Name: stepRun, Run: run, Plan: plan},
			action{Name: "release", Run: releaseIfEnded, Teardown: release},
			action{Name: "expire", Needs: []string{"release"}, Run: expire},
		},
		Status:     writeStatus,
		References: []client.Object{&v1alpha1.Etcd{}},
		Watches:    []component.Watch{{Object: &corev1.ConfigMap{}, Resource: etcd.AssignedTask}},
		SyncPeriod: settings.RequeueInterval.Duration,
		Workers:    settings.ConcurrentSyncs,
	}
}
