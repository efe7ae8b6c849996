// Package etcdcluster reconciles the EtcdCluster kind. Its registry, below, lists what it does.
package etcdcluster

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/shortway"
	"github.com/quartet-operators/quartet/shared/component"
)

const (
	// ControllerName names the controller in logs and metrics.
	ControllerName = "etcdcluster-controller"

	stepSpec        = "spec"
	stepService     = "service"
	stepStatefulSet = "statefulset"
	stepEtcd        = "etcd"
)

// Definition describes the kind to the library.
type Definition = component.Definition[*v1beta1.EtcdCluster, State]

// Define describes the EtcdCluster kind. A cluster has either the Service and the StatefulSet, or the Etcd.
func Define() Definition {
	type (
		part  = component.Component[State]
		kinds = []component.Kind
	)

	return Definition{
		Operator:  shortway.Operator,
		Finalizer: v1beta1.Finalizer,
		New:       func() *v1beta1.EtcdCluster { return &v1beta1.EtcdCluster{} },
		Observe:   observe,
		Registry: component.Registry[State]{
			component.Action[State]{Name: stepSpec, Run: requireValidSpec, Plan: plan},
			part{
				Name:   stepService,
				Needs:  []string{stepSpec},
				Owns:   kinds{{Object: &corev1.Service{}, TakeOver: true}},
				Render: renderService,
			},
			part{
				Name:   stepStatefulSet,
				Needs:  []string{stepService},
				Owns:   kinds{{Object: &appsv1.StatefulSet{}, TakeOver: true}},
				Render: renderStatefulSet,
				Ready:  podsReady,
			},
			part{
				Name:   stepEtcd,
				Needs:  []string{stepSpec},
				Owns:   kinds{{Object: &v1alpha1.Etcd{}}},
				Render: renderEtcd,
				Ready:  etcdReady,
			},
		},
		Status:   writeStatus,
		Review:   review,
		Describe: describe,
	}
}

// EtcdClusterReconciler runs the Definition.
type EtcdClusterReconciler struct { //nolint:revive // Upstream's name.
	*component.Reconciler[*v1beta1.EtcdCluster, State]
}

// SetupWithManager connects the reconciler to the manager's clients, and has the manager run it.
func (r *EtcdClusterReconciler) SetupWithManager(mgr manager.Manager) (err error) {
	r.Reconciler, err = component.NewReconciler(Define(), component.ClientsOf(mgr, ControllerName))
	if err != nil {
		return err
	}

	return r.RegisterWithManager(mgr, ControllerName)
}
