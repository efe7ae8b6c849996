// Package consumer is the kind StorageConsumer: one client cluster, with its usage and its heartbeat.
package consumer

import (
	"context"
	"errors"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/poll"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

// The conditions of a consumer, beside the library's.
const (
	ConditionConfined    = "Confined"
	ConditionHeard       = "Heard"
	ConditionWithinQuota = "WithinQuota"
)

const (
	// silence is how long a client may go without a heartbeat before that is reported.
	silence      = 5 * time.Minute
	pollDeadline = 20 * time.Second
	pollPeriod   = time.Minute
)

// LeaseKey is that of the Lease which a consumer's heartbeat renews.
func LeaseKey(c *storage.StorageConsumer) client.ObjectKey {
	return client.ObjectKey{Namespace: c.Namespace, Name: "consumer-" + c.Spec.Tenant}
}

type monitors struct {
	addresses []string
	problem   string
}

// State is all that a pass knows about one consumer.
type State struct {
	consumer *storage.StorageConsumer
	shares   []storage.StorageShare
	monitors monitors
	heard    time.Time
}

// Define describes the kind to the library.
func Define(cluster ceph.Cluster) component.Definition[*storage.StorageConsumer, State] {
	poller := poll.New(pollDeadline, func(ctx context.Context, _ struct{}) monitors {
		addresses, err := cluster.Monitors(ctx)
		if err != nil {
			return monitors{problem: err.Error()}
		}

		return monitors{addresses: addresses}
	})

	return component.Definition[*storage.StorageConsumer, State]{
		Operator:  share.Operator,
		Finalizer: storage.Finalizer,
		New:       func() *storage.StorageConsumer { return &storage.StorageConsumer{} },
		Status:    status,
		Observe: func(ctx context.Context, view *component.View, c *storage.StorageConsumer) (State, error) {
			s, err := observe(ctx, view, c)
			if err != nil || view.Mode != component.Reconciling {
				return s, err
			}

			if sample := poller.Track(client.ObjectKeyFromObject(c), struct{}{}, pollPeriod); sample != nil {
				s.monitors = sample.Result
				return s, nil
			}

			return s, component.ErrNotObserved
		},
		Registry: component.Registry[State]{
			component.Action[State]{Name: "monitors", Run: requireMonitors},
			component.Action[State]{Name: "access", Run: awaitCutOff, Teardown: awaitRevocation, Plan: plan},
		},
		Gauges: []component.Gauge[*storage.StorageConsumer, State]{
			component.QuotaUse(func(c *storage.StorageConsumer, _ State) (float64, float64) {
				if c.Status.Used == nil || c.Spec.Quota == nil {
					return 0, 0
				}

				return c.Status.Used.AsApproximateFloat64(), c.Spec.Quota.AsApproximateFloat64()
			}),
			{
				Name: "quartet_storage_heartbeat_timestamp_seconds",
				Help: "When an active consumer was last heard, in Unix seconds.",
				Value: func(c *storage.StorageConsumer, s State) (float64, bool) {
					return float64(s.heard.Unix()), c.Spec.State == storage.Active && !s.heard.IsZero()
				},
			},
		},
		Watches: []component.Watch{
			{
				Object: &storage.StorageShare{},
				Resource: func(object client.Object) client.ObjectKey {
					return client.ObjectKey{
						Namespace: object.GetNamespace(),
						Name:      object.(*storage.StorageShare).Spec.Consumer,
					}
				},
			},
			{
				Object: &coordinationv1.Lease{},
				Resource: func(object client.Object) client.ObjectKey {
					return client.ObjectKey{
						Namespace: object.GetNamespace(),
						Name:      ptr.Deref(object.(*coordinationv1.Lease).Spec.HolderIdentity, ""),
					}
				},
			},
		},
		Pollers:    []component.Poller{poller},
		SyncPeriod: time.Minute,
	}
}

func observe(ctx context.Context, view *component.View, c *storage.StorageConsumer) (State, error) {
	lease := &coordinationv1.Lease{}
	shares, err := share.ListForConsumer(ctx, view, c)
	err = errors.Join(err, client.IgnoreNotFound(view.Get(ctx, LeaseKey(c), lease)))

	return State{consumer: c, shares: shares, heard: ptr.Deref(lease.Spec.RenewTime, metav1.MicroTime{}).Time}, err
}

func requireMonitors(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if s.monitors.problem != "" {
		return outcome.Waiting("CephFailed", "%s", s.monitors.problem), nil
	}

	return outcome.Done(), nil
}
