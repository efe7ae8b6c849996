package share

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/poll"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

const (
	stepCeph = "ceph"

	syncPeriod = time.Minute
)

// operator holds what the steps need besides the state.
type operator struct {
	cluster   ceph.Cluster
	inspector *poll.Poller[desiredState, observation]
	meter     *poll.Poller[measurementTarget, measurement]
}

// Define returns the controller's definition, for shares in the given Ceph cluster.
func Define(cluster ceph.Cluster) component.Definition[*storage.StorageShare, State] {
	o := &operator{
		cluster:   cluster,
		inspector: newInspector(cluster),
		meter:     newMeter(cluster),
	}

	return component.Definition[*storage.StorageShare, State]{
		Operator:   Operator,
		Finalizer:  storage.Finalizer,
		New:        func() *storage.StorageShare { return &storage.StorageShare{} },
		Observe:    o.observe,
		Registry:   o.registry(),
		Status:     status,
		References: []client.Object{&storage.StorageConsumer{}},
		Pollers:    []component.Poller{o.inspector, o.meter},
		SyncPeriod: syncPeriod,
	}
}

// registry is what the provider does for a StorageShare.
func (o *operator) registry() component.Registry[State] {
	return component.Registry[State]{
		// Creates the share's storage and users in Ceph, or revokes and purges them.
		component.Action[State]{
			Name:     stepCeph,
			Run:      o.updateCeph,
			Teardown: o.tearDownCeph,
			Plan:     planCeph,
		},
		// Reports connections that should not exist. The step "keys" does not need this one, so that no connection
		// can keep a tenant from its keys.
		component.Action[State]{
			Name:  "connections",
			Needs: []string{stepCeph},
			Run:   checkConnections,
		},
		// Copies the current keys into a Secret, from which the server gives them to the client.
		component.Component[State]{
			Name:   "keys",
			Needs:  []string{stepCeph},
			Owns:   []component.Kind{{Object: &corev1.Secret{}}},
			Render: renderKeys,
		},
	}
}
