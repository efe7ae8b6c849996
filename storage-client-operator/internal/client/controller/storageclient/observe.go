package storageclient

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
)

// heartbeatPeriod is well within the two minutes after which Red Hat's provider raises an alert.
const heartbeatPeriod = 30 * time.Second

// State is all that a pass knows about one StorageClient.
type State struct {
	client *ocs.StorageClient
	// specCheck is done if the spec is valid.
	specCheck outcome.Outcome

	// ticketCheck is done if the spec has a ticket that can be read. Otherwise, ticket must not be sent.
	ticketCheck outcome.Outcome
	ticket      ticket.Signed

	identity identity.Identity
	// answer is the provider's answer to the last heartbeat. It is nil until the client is onboarded, while the spec
	// is invalid, and in the render and plan commands. It may also be nil during a deletion.
	answer *remote.HeartbeatResult

	cluster      platform.Cluster
	servesQuota  bool
	isOnlyClient bool
	now          time.Time
}

func (o *operator) observe(ctx context.Context, view *component.View, storageClient *ocs.StorageClient) (State, error) {
	state := State{
		client:    storageClient,
		specCheck: checkSpec(storageClient.Spec),
		now:       time.Now(),
	}

	var err error

	state.identity, err = identity.Observe(ctx, view, o.Namespace, storageClient.Name)
	if err != nil {
		return State{}, err
	}

	state.cluster, err = platform.Identify(ctx, view)
	if err != nil {
		return State{}, err
	}

	state.servesQuota, err = view.Serves(platform.ClusterQuota.New())
	if err != nil {
		return State{}, err
	}

	state.ticket, state.ticketCheck, err = observeTicket(ctx, view, o.Namespace, storageClient.Spec)
	if err != nil {
		return State{}, err
	}

	var clients ocs.StorageClientList
	if err := view.List(ctx, &clients); err != nil {
		return State{}, fmt.Errorf("listing the StorageClients: %w", err)
	}

	state.isOnlyClient = len(clients.Items) == 1

	state.answer, err = o.observeAnswer(view, state)
	if err != nil {
		return State{}, err
	}

	return state, nil
}

// observeAnswer keeps the heartbeat going, and returns the provider's last answer. It returns nil if there is none.
func (o *operator) observeAnswer(view *component.View, state State) (*remote.HeartbeatResult, error) {
	if !state.identity.Acknowledged || !state.specCheck.Done() {
		return nil, nil
	}

	sample, err := component.Sample(view, o.heartbeatPoller, state.heartbeat(), heartbeatPeriod)

	// A deletion does not wait for the first answer, which it does not need.
	if errors.Is(err, component.ErrNotObserved) && state.client.DeletionTimestamp != nil {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}

	if sample == nil {
		return nil, nil
	}

	return &sample.Result, nil
}

func (s State) session() remote.Session {
	return s.identity.Session(s.client.Spec)
}

// protocolVersion follows the provider's channel, which changes when the provider is upgraded.
func (s State) protocolVersion() string {
	return remote.VersionFor(s.client.Annotations[ocs.ChannelAnnotation], s.identity.Version)
}

func (s State) heartbeat() remote.Heartbeat {
	return remote.Heartbeat{
		Session:         s.session(),
		ClientName:      s.client.Name,
		Version:         s.protocolVersion(),
		ClusterID:       s.cluster.ID,
		ClusterName:     s.cluster.Name,
		PlatformVersion: s.cluster.Version,
	}
}

// providerHasAnswered reports whether the last heartbeat has brought the provider's configuration.
func (s State) providerHasAnswered() bool {
	return s.answer != nil && s.answer.Done()
}
