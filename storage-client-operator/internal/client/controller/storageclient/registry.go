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

	syncPeriod = time.Minute
	// minPassInterval lets one pass take in the changes of many claims.
	minPassInterval = 200 * time.Millisecond
)

// Options are the controller's settings.
type Options struct {
	// Namespace is the operator's. It holds the Secrets with tickets and identities.
	Namespace string
	// Remote calls the providers.
	Remote remote.Client
}

// operator holds what the steps need besides the state.
type operator struct {
	Options
	// heartbeatPoller sends a heartbeat each time that it polls.
	heartbeatPoller *poll.Poller[remote.Heartbeat, remote.HeartbeatResult]
}

// Define returns the controller's definition.
func Define(options Options) component.Definition[*ocs.StorageClient, State] {
	o := &operator{
		Options:         options,
		heartbeatPoller: poll.New(remote.Timeout, options.Remote.SendHeartbeat),
	}

	return component.Definition[*ocs.StorageClient, State]{
		Operator:   platform.Operator,
		Finalizer:  ocs.ClientFinalizer,
		New:        func() *ocs.StorageClient { return &ocs.StorageClient{} },
		Observe:    o.observe,
		Registry:   o.registry(),
		Status:     status,
		Review:     review,
		Describe:   describe,
		Gauges:     []component.Gauge[*ocs.StorageClient, State]{component.QuotaUse(quotaUse)},
		References: append(platform.ClusterKinds(), &corev1.Secret{}),
		Watches:    []component.Watch{{Object: &ocs.StorageClaim{}, Resource: clientOfClaim}},
		Pollers:    []component.Poller{o.heartbeatPoller},
		SyncPeriod: syncPeriod,
		Rest:       minPassInterval,
	}
}

// registry is what the operator does for a StorageClient.
func (o *operator) registry() component.Registry[State] {
	type (
		action = component.Action[State]
		part   = component.Component[State]
		kinds  = []component.Kind
	)

	connected := []string{stepProvider}

	return component.Registry[State]{
		action{Name: stepSpec, Run: requireValidSpec},
		// Exchanges the ticket for an identity. Teardown runs from the last step to the first, so a client is
		// offboarded only after its claims are gone.
		action{
			Name:     stepOnboarding,
			Needs:    []string{stepSpec},
			Run:      o.onboard,
			Teardown: o.offboard,
			Plan:     planOnboarding,
		},
		// Reports how the last heartbeat went.
		action{Name: stepProvider, Needs: []string{stepOnboarding}, Run: requireProviderAnswer},
		// Notes the provider's channel on the client, and makes the only client the default one.
		action{Name: "annotations", Needs: connected, Run: updateAnnotations},
		part{
			Name:   "quota",
			Needs:  connected,
			Owns:   kinds{{Object: platform.ClusterQuota.New(), Optional: true, Elsewhere: true, TakeOver: true}},
			Render: renderQuota,
		},
		action{Name: "claims", Needs: connected, Run: createDefaultClaims, Teardown: removeClaims},
	}
}

func clientOfClaim(claim client.Object) client.ObjectKey {
	return client.ObjectKey{Name: identity.ClientNameOf(claim.(*ocs.StorageClaim))}
}
