// Package storageclient is the kind StorageClient: onboarding, the heartbeat, the quota and the default claims.
package storageclient

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/poll"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

const (
	stepSpec       = "spec"
	stepOnboarding = "onboarding"
	stepProvider   = "provider"
)

// Options are the operator's own.
type Options struct {
	// Namespace holds the Secrets.
	Namespace string
	Remote    remote.Client
}

type operator struct {
	Options
	poller *poll.Poller[remote.Heartbeat, remote.HeartbeatResult]
}

// Define describes the kind to the library.
func Define(options Options) component.Definition[*ocs.StorageClient, State] {
	type action = component.Action[State]
	o := &operator{options, poll.New(remote.Timeout, options.Remote.SendHeartbeat)}
	connected := []string{stepProvider}

	return component.Definition[*ocs.StorageClient, State]{
		Operator:  platform.Operator,
		Finalizer: ocs.ClientFinalizer,
		New:       func() *ocs.StorageClient { return &ocs.StorageClient{} },
		Observe:   o.observe,
		Status:    status,
		Review:    review,
		Describe:  describe,
		Registry: component.Registry[State]{
			action{Name: stepSpec, Run: requireSpec},
			action{
				Name:     stepOnboarding,
				Needs:    []string{stepSpec},
				Run:      o.onboard,
				Teardown: o.offboard,
				Plan:     planOnboarding,
			},
			action{Name: stepProvider, Needs: []string{stepOnboarding}, Run: requireProvider},
			action{Name: "annotations", Needs: connected, Run: annotate},
			component.Component[State]{
				Name:   "quota",
				Needs:  connected,
				Render: renderQuota,
				Owns: []component.Kind{
					{Object: platform.ClusterQuota.New(), Optional: true, Elsewhere: true, TakeOver: true},
				},
			},
			action{Name: "claims", Needs: connected, Run: makeDefaultClaims, Teardown: awaitClaims},
		},
		Gauges: []component.Gauge[*ocs.StorageClient, State]{component.QuotaUse(func(c *ocs.StorageClient, _ State) (float64, float64) {
			if c.Status.Used == nil || c.Status.Quota == nil {
				return 0, 0
			}

			return c.Status.Used.AsApproximateFloat64(), c.Status.Quota.AsApproximateFloat64()
		})},
		References: append(platform.ClusterKinds(), &corev1.Secret{}),
		Watches: []component.Watch{{
			Object: &ocs.StorageClaim{},
			Resource: func(claim client.Object) client.ObjectKey {
				return client.ObjectKey{Name: identity.ClientNameOf(claim.(*ocs.StorageClaim))}
			},
		}},
		Pollers:    []component.Poller{o.poller},
		SyncPeriod: time.Minute,
		Rest:       200 * time.Millisecond,
	}
}
