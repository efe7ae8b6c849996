package storageclient

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

func drawState(t *rapid.T) State {
	either := func(label string, values ...string) string { return rapid.SampledFrom(values).Draw(t, label) }

	s := State{client: &ocs.StorageClient{}}
	s.client.Status.ID = either("inherited ID", "", "theirs")
	s.client.Spec.TLS = &ocs.TLS{Pin: either("given pin", "", "one", "two"), CABundle: either("CA", "", "ca")}
	s.ticket.ID = either("ticket", "spent", "new")
	s.identity = identity.Identity{
		ConsumerID:   either("ID", "", "own"),
		Pin:          either("stored pin", "", "one"),
		TicketID:     "spent",
		Acknowledged: rapid.Bool().Draw(t, "acknowledged"),
	}

	s.noTicket = rapid.SampledFrom([]outcome.Outcome{outcome.Done(), outcome.Blocked(reasonTicketMissing, "")}).Draw(t, "no ticket")
	s.standing = rapid.SampledFrom([]*remote.HeartbeatResult{
		nil,
		{},
		{Outcome: outcome.Blocked(remote.ReasonConsumerUnknown, "")},
		{Outcome: outcome.Blocked(remote.ReasonUntrusted, "")},
		{Outcome: outcome.Waiting(remote.ReasonUnreachable, "")},
	}).Draw(t, "standing")

	return s
}

func TestOnboardingKeepsAnIdentityThatWorksAndSendsItToNoStranger(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawState(t)
		next := s.nextMove()
		session := s.identity.Session(s.client.Spec)

		hasIdentity := s.identity.ConsumerID != "" || s.client.Status.ID != ""
		disowned := s.standing != nil && s.standing.Reason == remote.ReasonConsumerUnknown
		hasNewTicket := s.noTicket.Done() && s.ticket.ID == "new"
		recognised := session.CA != "" || session.Pin != ""
		answered := s.standing != nil && s.standing.Done()

		switch {
		case next == apply && hasIdentity && (!disowned || !hasNewTicket):
			t.Fatal("it gives up an identity that may still work")
		case next == inherit && s.identity.ConsumerID != "":
			t.Fatal("the status replaces its identity")
		case (next == acknowledge || next == none) && !recognised:
			t.Fatal("it would send its ID to anybody")
		case next == pin && s.identity.Pin != "" && !answered:
			t.Fatal("it replaces its pin with one that the provider has not shown")
		case next == none && !s.identity.Acknowledged:
			t.Fatal("it stops before the ticket is spent")
		}
	})
}
