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
	oneOf := func(label string, values ...string) string {
		return rapid.SampledFrom(values).Draw(t, label)
	}

	ticketChecks := []outcome.Outcome{outcome.Done(), outcome.Blocked(reasonTicketMissing, "")}

	answers := []*remote.HeartbeatResult{
		nil,
		{Outcome: outcome.Done()},
		{Outcome: outcome.Blocked(remote.ReasonConsumerUnknown, "")},
		{Outcome: outcome.Blocked(remote.ReasonUntrusted, "")},
		{Outcome: outcome.Waiting(remote.ReasonUnreachable, "")},
	}

	state := State{
		client: &ocs.StorageClient{},
		identity: identity.Identity{
			ConsumerID:   oneOf("ID", "", "own"),
			Pin:          oneOf("stored pin", "", "one"),
			TicketID:     "used",
			Acknowledged: rapid.Bool().Draw(t, "acknowledged"),
		},
		ticketCheck: rapid.SampledFrom(ticketChecks).Draw(t, "ticket check"),
		answer:      rapid.SampledFrom(answers).Draw(t, "answer"),
	}

	state.client.Status.ID = oneOf("ID in the status", "", "theirs")
	state.client.Spec.TLS = &ocs.TLS{Pin: oneOf("pin in the spec", "", "one", "two"), CABundle: oneOf("CA", "", "ca")}
	state.ticket.ID = oneOf("ticket", "used", "new")

	return state
}

func TestOnboardingKeepsAnIdentityThatWorksAndSendsItOnlyToAVerifiedProvider(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		state := drawState(t)
		session := state.session()

		hasIdentity := state.identity.ConsumerID != "" || state.client.Status.ID != ""
		isUnknownToProvider := state.answer != nil && state.answer.Reason == remote.ReasonConsumerUnknown
		hasNewTicket := state.ticketCheck.Done() && state.ticket.ID == "new"
		mayReplaceIdentity := isUnknownToProvider && hasNewTicket
		isVerifiable := session.CA != "" || session.Pin != ""
		hasAnswered := state.answer != nil && state.answer.Done()

		step := state.nextOnboardingStep()
		sendsConsumerID := step == acknowledge || step == noStep

		switch {
		case step == redeemTicket && hasIdentity && !mayReplaceIdentity:
			t.Fatal("the client gives up an identity that may still work")
		case step == adoptConsumerID && state.identity.ConsumerID != "":
			t.Fatal("the ID in the status replaces the client's identity")
		case sendsConsumerID && !isVerifiable:
			t.Fatal("the client would send its ID to any server")
		case step == storePin && state.identity.Pin != "" && !hasAnswered:
			t.Fatal("the client replaces its pin with one that the provider has not shown")
		case step == noStep && !state.identity.Acknowledged:
			t.Fatal("the client stops before it has acknowledged")
		}
	})
}
