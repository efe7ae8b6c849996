package storageclient

import (
	"context"
	"crypto/x509"
	"errors"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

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
	client   *ocs.StorageClient
	identity identity.Identity
	cluster  platform.Cluster
	// ticket counts only if noTicket is done.
	ticket            ticket.Signed
	noTicket, invalid outcome.Outcome
	// standing is nil until the client is onboarded.
	standing           *remote.HeartbeatResult
	alone, servesQuota bool
	now                time.Time
}

func (o *operator) observe(ctx context.Context, view *component.View, c *ocs.StorageClient) (s State, err error) {
	s = State{client: c, invalid: checkSpec(c.Spec), now: time.Now()}
	var all ocs.StorageClientList
	var failures [5]error
	s.identity, failures[0] = identity.Observe(ctx, view, o.Namespace, c.Name)
	s.cluster, failures[1] = platform.Identify(ctx, view)
	s.servesQuota, failures[2] = view.Serves(platform.ClusterQuota.New())
	s.ticket, s.noTicket, failures[3] = o.readTicket(ctx, view, c.Spec)
	failures[4] = view.List(ctx, &all)
	s.alone = len(all.Items) == 1
	if err := errors.Join(failures[:]...); err != nil || view.Mode != component.Reconciling {
		return s, err
	}

	key := client.ObjectKeyFromObject(c)
	if !s.identity.Acknowledged || !s.invalid.Done() {
		o.poller.Forget(key)
	} else if sample := o.poller.Track(key, s.heartbeat(), heartbeatPeriod); sample != nil && sample.Target == s.heartbeat() {
		s.standing = &sample.Result
	} else if c.DeletionTimestamp == nil {
		return s, component.ErrNotObserved
	}

	return s, nil
}

func (s State) version() string {
	return remote.VersionFor(s.client.Annotations[ocs.ChannelAnnotation], s.identity.Version)
}

func (s State) heartbeat() remote.Heartbeat {
	return remote.Heartbeat{
		Session:         s.identity.Session(s.client.Spec),
		ClientName:      s.client.Name,
		Version:         s.version(),
		ClusterID:       s.cluster.ID,
		ClusterName:     s.cluster.Name,
		PlatformVersion: s.cluster.Version,
	}
}

func checkSpec(spec ocs.StorageClientSpec) outcome.Outcome {
	if _, err := remote.CheckEndpoint(spec.StorageProviderEndpoint); err != nil {
		return outcome.Blocked("InvalidSpec", "spec.storageProviderEndpoint: %v", err)
	}

	given := spec.TLS
	if given != nil && given.CABundle != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(given.CABundle)) {
		return outcome.Blocked("InvalidSpec", "spec.tls.caBundle: has no certificate. Give it as PEM, not as base64")
	}

	return outcome.Done()
}

const reasonTicketMissing = "TicketMissing"

func (o *operator) readTicket(
	ctx context.Context, view *component.View, spec ocs.StorageClientSpec,
) (signed ticket.Signed, _ outcome.Outcome, err error) {
	field := "spec.onboardingTicket"
	text := spec.OnboardingTicket
	if ref := spec.OnboardingTicketSecretRef; ref != nil {
		field = "spec.onboardingTicketSecretRef"
		secret := &corev1.Secret{}
		err := client.IgnoreNotFound(view.Reference(ctx, client.ObjectKey{Namespace: o.Namespace, Name: ref.Name}, secret))
		text = string(secret.Data[ref.Key])
		if text == "" {
			return signed, outcome.Blocked(reasonTicketMissing,
				"%s: there is no Secret %s with the key %s in namespace %s. Create it",
				field, ref.Name, ref.Key, o.Namespace), err
		}
	}

	if strings.TrimSpace(text) == "" {
		return signed, outcome.Blocked(reasonTicketMissing,
			"%s: is empty. Ask the provider's administrator for a ticket, or restore the client's Secret",
			field), nil
	}

	signed, err = ticket.Parse(text)
	if err != nil {
		return signed, outcome.Blocked("TokenInvalid", "%s: %v. Paste the whole ticket again", field, err), nil
	}
	if signed.Role != "" && signed.Role != ticket.ClientRole {
		return signed, outcome.Blocked("TokenInvalid",
			"%s: its role is %.40q. Ask for a ticket with the role %s", field, signed.Role, ticket.ClientRole), nil
	}

	return signed, outcome.Done(), nil
}

func review(s State) (warnings []string, err error) {
	switch {
	case !s.invalid.Done():
		return nil, errors.New(s.invalid.Message)
	case s.identity.Acknowledged:
	case s.noTicket.Reason == reasonTicketMissing:
		warnings = append(warnings, s.noTicket.Message)
	case !s.noTicket.Done():
		return nil, errors.New(s.noTicket.Message)
	case s.now.After(s.ticket.Expires()):
		warnings = append(warnings, "the ticket expired at "+s.ticket.Expires().Format(time.RFC3339))
	}

	if s.noTicket.Done() && s.lacksTrust() {
		warnings = append(warnings,
			"the ticket has no pin, and is not sent until spec.tls has a pin, a caBundle or trustOnFirstUse")
	}

	return warnings, nil
}

func requireSpec(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	return s.invalid, nil
}

func requireProvider(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if s.standing == nil {
		return outcome.Waiting("Connecting", "asking the provider for its configuration").After(time.Second), nil
	}

	return s.standing.Outcome, nil
}
