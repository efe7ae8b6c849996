package consumer

import (
	"context"
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/poll"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

const (
	pollTimeout = 20 * time.Second
	pollPeriod  = time.Minute
)

// State is all that a pass knows about one StorageConsumer.
type State struct {
	consumer *storage.StorageConsumer
	shares   []storage.StorageShare
	monitors monitorList
	// lastHeartbeat is zero if the client has never sent one.
	lastHeartbeat time.Time
}

// wholeCluster is the poller's target. It is empty, because the monitors are the same for every consumer.
type wholeCluster struct{}

// monitorList is Ceph's monitors as NAME=HOST:PORT, or the reason why they are unknown.
type monitorList struct {
	addresses []string
	errorText string
}

// LeaseKey returns the key of the Lease that a consumer's heartbeat renews.
func LeaseKey(consumer *storage.StorageConsumer) client.ObjectKey {
	return client.ObjectKey{Namespace: consumer.Namespace, Name: "consumer-" + consumer.Spec.Tenant}
}

func newMonitorPoller(cluster ceph.Cluster) *poll.Poller[wholeCluster, monitorList] {
	return poll.New(pollTimeout, func(ctx context.Context, _ wholeCluster) monitorList {
		addresses, err := cluster.Monitors(ctx)
		if err != nil {
			return monitorList{errorText: err.Error()}
		}

		return monitorList{addresses: addresses}
	})
}

func (o *operator) observe(
	ctx context.Context, view *component.View, consumer *storage.StorageConsumer,
) (State, error) {
	shares, err := share.ListForConsumer(ctx, view, consumer)
	if err != nil {
		return State{}, err
	}

	state := State{consumer: consumer, shares: shares}

	lease := &coordinationv1.Lease{}
	if err := view.Get(ctx, LeaseKey(consumer), lease); client.IgnoreNotFound(err) != nil {
		return State{}, fmt.Errorf("reading the consumer's Lease: %w", err)
	}

	if lease.Spec.RenewTime != nil {
		state.lastHeartbeat = lease.Spec.RenewTime.Time
	}

	sample, err := component.Sample(view, o.monitorPoller, wholeCluster{}, pollPeriod)
	if err != nil {
		return State{}, err
	}

	if sample != nil {
		state.monitors = sample.Result
	}

	return state, nil
}
