package etcdcluster

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/shared/component"
)

// ControllerName names the controller in logs and metrics.
const ControllerName = "etcdcluster-controller"

// The names of the steps, as status.pendingSteps shows them.
const (
	stepSpec        = "spec"
	stepService     = "service"
	stepStatefulSet = "statefulset"
	stepEtcd        = "etcd"
)

// Definition describes the EtcdCluster kind to the library.
type Definition = component.Definition[*v1beta1.EtcdCluster, State]

// Define describes the EtcdCluster kind.
func Define() Definition {
	return Definition{
		Operator:    operator.Name,
		Finalizer:   v1beta1.Finalizer,
		New:         func() *v1beta1.EtcdCluster { return &v1beta1.EtcdCluster{} },
		Observe:     observe,
		Registry:    registry(),
		Status:      writeStatus,
		Review:      review,
		Unsupported: unsupportedFields,
		Describe:    describe,
	}
}

func registry() component.Registry[State] {
	return component.Registry[State]{
		component.Action[State]{
			Name: stepSpec,
			Run:  requireValidSpec,
			Plan: plan,
		},

		// A cluster with a template has these two.
		component.Component[State]{
			Name:   stepService,
			Needs:  []string{stepSpec},
			Owns:   []component.Kind{{Object: &corev1.Service{}, TakeOver: true}},
			Render: renderService,
		},
		component.Component[State]{
			Name:   stepStatefulSet,
			Needs:  []string{stepService},
			Owns:   []component.Kind{{Object: &appsv1.StatefulSet{}, TakeOver: true}},
			Render: renderStatefulSet,
			Ready:  statefulSetReady,
		},

		// A managed cluster has this one.
		component.Component[State]{
			Name:   stepEtcd,
			Needs:  []string{stepSpec},
			Owns:   []component.Kind{{Object: &v1alpha1.Etcd{}}},
			Render: renderEtcd,
			Ready:  etcdReady,
		},
	}
}

// EtcdClusterReconciler runs the Definition.
type EtcdClusterReconciler struct { //nolint:revive // Upstream's name.
	*component.Reconciler[*v1beta1.EtcdCluster, State]
}

// SetupWithManager connects the reconciler to the manager's clients, and has the manager run it.
func (r *EtcdClusterReconciler) SetupWithManager(mgr manager.Manager) error {
	reconciler, err := component.NewReconciler(Define(), component.ClientsOf(mgr, ControllerName))
	if err != nil {
		return err
	}

	r.Reconciler = reconciler

	return r.RegisterWithManager(mgr, ControllerName)
}
