package storageclient

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

type move int

const (
	none move = iota
	inherit
	apply
	acknowledge
	pin
)

// nextMove is what onboarding has left to do. Each move may be repeated, and its result is stored before the next.
func (s State) nextMove() move {
	id := s.identity
	session := s.identity.Session(s.client.Spec)
	switch {
	case id.ConsumerID == "" && s.client.Status.ID != "":
		return inherit
	case id.ConsumerID == "", s.mayStartOver():
		return apply
	case session.CA == "" && (session.Pin == "" || session.Pin != id.Pin && s.standing != nil && s.standing.Done()):
		return pin
	case !id.Acknowledged:
		return acknowledge
	}

	return none
}

// mayStartOver takes both a provider that has disowned the client, and a ticket other than the one spent.
func (s State) mayStartOver() bool {
	return s.standing != nil && s.standing.Reason == remote.ReasonConsumerUnknown && s.noTicket.Done() && s.ticket.ID != s.identity.TicketID
}

func (o *operator) readSecret(ctx context.Context, pass *component.Pass, s State) (*corev1.Secret, error) {
	key := identity.SecretKey(o.Namespace, s.client.Name)
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
		Namespace:   key.Namespace,
		Name:        key.Name,
		Annotations: map[string]string{identity.ClientAnnotation: s.client.Name},
	}}

	return secret, client.IgnoreNotFound(pass.Live.Get(ctx, key, secret))
}

func (o *operator) onboard(ctx context.Context, pass *component.Pass, s State) (result outcome.Outcome, err error) {
	if s.nextMove() == none {
		return outcome.Done(), nil
	}

	secret, err := o.readSecret(ctx, pass, s)
	if live := identity.FromSecret(secret); live != s.identity {
		s.identity = live
		s.standing = nil
	}

	for err == nil && s.nextMove() != none {
		if err := pass.Confirm(ctx); err != nil {
			return result, err
		}

		s.identity, result = o.advance(ctx, s)
		if !result.Done() {
			return result, nil
		}

		secret.Data = s.identity.SecretData()
		s.standing = nil

		if secret.UID == "" {
			err = pass.Client.Create(ctx, secret)
		} else {
			err = pass.Client.Update(ctx, secret)
		}
	}

	return result, err
}

func (o *operator) advance(ctx context.Context, s State) (id identity.Identity, result outcome.Outcome) {
	id = s.identity
	switch s.nextMove() {
	case inherit:
		return identity.Identity{
			ConsumerID: s.client.Status.ID,
			Version:    pb.Versions[0],
			TicketID:   s.ticket.ID,
			Pin:        s.ticket.Pin,
		}, result
	case pin:
		return o.pinned(ctx, id, s.client.Spec)
	case acknowledge:
		// A provider that has withdrawn its offer meanwhile says so again to the heartbeat, which lets a new ticket in.
		result = o.Remote.Acknowledge(ctx, id.Session(s.client.Spec))
		if result.Reason == remote.ReasonConsumerUnknown {
			result = outcome.Done()
		}

		id.Acknowledged = true

		return id, result
	}

	if !s.noTicket.Done() {
		return id, s.noTicket
	}

	id, result = o.pinned(ctx, identity.Identity{
		Pin:      cmp.Or(s.ticket.Pin, id.Pin),
		TicketID: s.ticket.ID,
	}, s.client.Spec)

	if !result.Done() {
		return id, result
	}

	id.ConsumerID, id.Version, result = o.Remote.Onboard(ctx, id.Session(s.client.Spec).Provider, s.ticket.Text(), "storageconsumer-"+s.cluster.ID)
	if result.Reason == "TokenInvalid" && s.now.After(s.ticket.Expires()) {
		result = outcome.Blocked("TokenExpired",
			"the ticket expired at %s. Ask the provider's administrator for a new one",
			s.ticket.Expires().Format(time.RFC3339))
	}

	return id, result
}

// pinned fills in the pin. It takes the key that the provider shows now only if the spec says so.
func (o *operator) pinned(
	ctx context.Context, id identity.Identity, spec ocs.StorageClientSpec,
) (identity.Identity, outcome.Outcome) {
	session := id.Session(spec)
	id.Pin = session.Pin
	if session.Pin != "" || session.CA != "" {
		return id, outcome.Done()
	}

	shown, result := o.Remote.FetchPin(ctx, session.Endpoint)
	if !result.Done() {
		return id, result
	}

	if !trustsFirstKey(spec) {
		const remedy = "nothing is sent to %s, since nothing says how to recognise the provider. Its key is %s. " +
			"If the provider's administrator confirms that, put it in spec.tls.pin. Or set spec.tls.caBundle, or spec.tls.trustOnFirstUse"
		return id, outcome.Blocked(remote.ReasonUntrusted, remedy, session.Endpoint, shown)
	}

	id.Pin = shown

	return id, outcome.Done()
}

func trustsFirstKey(spec ocs.StorageClientSpec) bool {
	return spec.TLS != nil && spec.TLS.TrustOnFirstUse
}

// lacksTrust is true if nothing says how the provider that is to get the ticket is recognised.
func (s State) lacksTrust() bool {
	session := s.identity.Session(s.client.Spec)

	return session.CA == "" && session.Pin == "" && s.ticket.Pin == "" && !trustsFirstKey(s.client.Spec)
}

// offboard comes after the claims have gone, since Red Hat's provider erases whatever the consumer still has.
func (o *operator) offboard(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	secret, err := o.readSecret(ctx, pass, s)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	if result := o.takeLeave(ctx, identity.FromSecret(secret), s.client); !result.Done() {
		return identity.AddDeletionAdvice(result, "StorageClient "+s.client.Name), nil
	}

	if secret.UID == "" {
		return outcome.Done(), nil
	}

	return outcome.Outcome{}, pass.Delete(ctx, secret)
}

func (o *operator) takeLeave(ctx context.Context, id identity.Identity, leaving *ocs.StorageClient) outcome.Outcome {
	id.ConsumerID = cmp.Or(id.ConsumerID, leaving.Status.ID)
	if id.ConsumerID == "" || identity.IsAbandoned(leaving) {
		return outcome.Done()
	}

	id, result := o.pinned(ctx, id, leaving.Spec)
	if !result.Done() {
		return result
	}

	return o.Remote.Offboard(ctx, id.Session(leaving.Spec), identity.ConsentOf(leaving))
}

func planOnboarding(s State) []string {
	if s.nextMove() == apply && s.noTicket.Done() && !s.lacksTrust() {
		return []string{"spends the ticket at " + s.client.Spec.StorageProviderEndpoint + ", and makes the claims " + strings.Join(slices.Sorted(maps.Keys(defaultClaims(s.client))), " and ")}
	}

	return nil
}
