package consumer

import (
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/poll"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

const syncPeriod = time.Minute

// operator holds what the controller needs besides the state.
type operator struct {
	monitorPoller *poll.Poller[wholeCluster, monitorList]
}

// Define returns the controller's definition, for consumers of the given Ceph cluster.
func Define(cluster ceph.Cluster) component.Definition[*storage.StorageConsumer, State] {
	o := &operator{monitorPoller: newMonitorPoller(cluster)}

	return component.Definition[*storage.StorageConsumer, State]{
		Operator:  share.Operator,
		Finalizer: storage.Finalizer,
		New:       func() *storage.StorageConsumer { return &storage.StorageConsumer{} },
		Observe:   o.observe,
		Registry:  registry(),
		Status:    status,
		Gauges:    gauges(),
		Watches: []component.Watch{
			{Object: &storage.StorageShare{}, Resource: consumerOfShare},
			{Object: &coordinationv1.Lease{}, Resource: consumerOfLease},
		},
		Pollers:    []component.Poller{o.monitorPoller},
		SyncPeriod: syncPeriod,
	}
}

// registry is what the provider does for a StorageConsumer.
func registry() component.Registry[State] {
	return component.Registry[State]{
		// Waits for as long as Ceph fails to list its monitors.
		component.Action[State]{
			Name: "monitors",
			Run:  requireMonitors,
		},
		// Waits until a consumer that is not active has lost access to all of its shares.
		component.Action[State]{
			Name:     "access",
			Run:      awaitAccessEnded,
			Teardown: awaitKeysRevoked,
			Plan:     planAccess,
		},
	}
}

func consumerOfShare(object client.Object) client.ObjectKey {
	name := object.(*storage.StorageShare).Spec.Consumer

	return client.ObjectKey{Namespace: object.GetNamespace(), Name: name}
}

func consumerOfLease(object client.Object) client.ObjectKey {
	holder := object.(*coordinationv1.Lease).Spec.HolderIdentity

	return client.ObjectKey{Namespace: object.GetNamespace(), Name: ptr.Deref(holder, "")}
}
