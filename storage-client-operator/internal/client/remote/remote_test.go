package remote_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

var (
	done        = Equal(outcome.Done())
	validTicket = odfprovider.Ticket(ticket.Ticket{ID: "one"})
)

// reports matches an outcome with that reason, whose message contains the text.
func reports(reason, text string) OmegaMatcher {
	return And(HaveField("Reason", reason), HaveField("Message", ContainSubstring(text)))
}

// fixture is a simulated provider, and a client that has been onboarded with validTicket.
type fixture struct {
	*WithT
	ctx      context.Context
	provider *odfprovider.Provider
	client   remote.Client
	session  remote.Session
}

// newFixture starts a provider of the release 4.MINOR.
func newFixture(t *testing.T, minor int) *fixture {
	provider := odfprovider.New(1, minor)

	f := &fixture{
		WithT:    NewWithT(t),
		ctx:      t.Context(),
		provider: provider,
		client:   odfprovider.Client(nil, provider),
		session:  remote.Session{Provider: remote.Provider{Endpoint: provider.Endpoint, Pin: provider.Pin()}},
	}

	onboarded, result := f.client.Onboard(f.ctx, f.session.Provider, validTicket, "cluster")
	f.Expect(result).To(done)
	f.Expect(onboarded.Version).To(Equal(versionOf(minor)))

	f.session.ConsumerID = onboarded.ConsumerID
	f.Expect(f.client.Acknowledge(f.ctx, f.session)).To(done)

	return f
}

func versionOf(minor int) string {
	return fmt.Sprintf("4.%d.0", minor)
}

func (f *fixture) onboard(ticketText, name string) outcome.Outcome {
	_, result := f.client.Onboard(f.ctx, f.session.Provider, ticketText, name)

	return result
}

func (f *fixture) sendHeartbeat() outcome.Outcome {
	return f.client.SendHeartbeat(f.ctx, remote.Heartbeat{Session: f.session}).Outcome
}

func TestAPoolSharesAConnectionBrieflyAndOnlyUnderOnePin(t *testing.T) {
	f := newFixture(t, 18)
	claim := remote.Claim{Session: f.session, Name: "b", Block: true}

	var dials atomic.Int32
	dial := f.client.Dial

	f.client.Pool = &remote.Pool{}
	f.client.Dial = func(ctx context.Context, address string) (net.Conn, error) {
		dials.Add(1)

		return dial(ctx, address)
	}

	t.Log("many calls share few connections")
	began := time.Now()

	for range 50 {
		f.Expect(f.client.Fulfill(f.ctx, claim)).To(done)
	}

	f.Expect(dials.Load()).To(BeNumerically("<=", 1+time.Since(began)/time.Second))

	t.Log("a call with another pin does not get the verified connection")
	withOtherPin := claim
	withOtherPin.Pin = odfprovider.New(2, 18).Pin()
	f.Expect(f.client.Fulfill(f.ctx, withOtherPin).Reason).To(Equal(remote.ReasonUntrusted))

	t.Log("the connection is not kept for long")
	f.provider.Change(func(p *odfprovider.Provider) { p.Down = true })

	reason := func() string { return f.client.Fulfill(f.ctx, claim).Reason }
	f.Eventually(reason, time.Minute).Should(Equal(remote.ReasonUnreachable))
}

func TestEachSupportedReleaseServesBothTypes(t *testing.T) {
	releases := []struct {
		minor            int
		sendsQuota       bool
		wantMountOptions string
	}{
		{minor: 16},
		{minor: 17, sendsQuota: true, wantMountOptions: "ms_mode=prefer-crc"},
		{minor: 18, sendsQuota: true, wantMountOptions: "ms_mode=prefer-crc"},
	}

	for _, release := range releases {
		f := newFixture(t, release.minor)
		f.provider.Quota = "5Gi"

		result := f.client.SendHeartbeat(f.ctx, remote.Heartbeat{Session: f.session, Version: "4.16.0"})
		f.Expect(result.Outcome).To(done)
		f.Expect(result.Monitors).To(Equal(f.provider.Monitors))
		f.Expect(result.UnreachableMonitors).To(BeEmpty())
		f.Expect(remote.VersionFor(result.Channel, "")).To(Equal(versionOf(release.minor)))
		f.Expect(result.Quota != nil).To(Equal(release.sendsQuota))

		block := remote.Claim{Session: f.session, Name: "b", Block: true, EncryptionMethod: "vault"}
		f.Expect(f.client.Fetch(f.ctx, block).Reason).To(Equal(remote.ReasonClaimUnknown))
		f.Expect(f.client.Fulfill(f.ctx, block)).To(done)

		files := remote.Claim{Session: f.session, Name: "f"}
		f.Expect(f.client.Fulfill(f.ctx, files)).To(done)

		blockGrant := f.client.Fetch(f.ctx, block)
		f.Expect(blockGrant.RadosNamespace).To(HavePrefix("place-"))
		f.Expect(blockGrant.Secrets).To(HaveLen(2))

		fileGrant := f.client.Fetch(f.ctx, files)
		f.Expect(fileGrant.SubvolumeGroup).To(HavePrefix("place-"))
		f.Expect(fileGrant.KernelMountOptions).To(Equal(release.wantMountOptions))

		withOtherType := remote.Claim{Session: f.session, Name: "f", Block: true}
		f.Expect(f.client.Fulfill(f.ctx, withOtherType).Reason).To(Equal("ClaimConflict"))
	}
}

func TestALaterProviderIsDetectedAndGetsNoTicket(t *testing.T) {
	f := newFixture(t, 18)
	f.provider.Minor = 19
	f.provider.Calls = nil

	f.Expect(f.onboard(validTicket, "other")).To(reports(remote.ReasonUnsupported, "4.19"))
	f.Expect(f.sendHeartbeat()).To(reports(remote.ReasonUnsupported, "4.19"))

	f.Expect(f.provider.Calls).To(HaveEach("GetDesiredClientState"))
}

func TestNothingIsSentToAProviderThatCannotBeVerified(t *testing.T) {
	f := newFixture(t, 17)
	f.provider.Calls = nil
	other := odfprovider.New(2, 17)

	cases := []struct {
		expected    remote.Provider
		wantMessage string
	}{
		{expected: remote.Provider{Pin: other.Pin()}, wantMessage: f.provider.Pin()},
		{expected: remote.Provider{CA: other.CA(), ServerName: odfprovider.ServerName}, wantMessage: "unknown authority"},
		{expected: remote.Provider{CA: f.provider.CA()}, wantMessage: "not provider-1"},
		{expected: remote.Provider{}, wantMessage: "its key is"},
	}

	for _, test := range cases {
		test.expected.Endpoint = f.provider.Endpoint

		_, result := f.client.Onboard(f.ctx, test.expected, validTicket, "other")

		f.Expect(result).To(reports(remote.ReasonUntrusted, test.wantMessage))
	}

	pin, _ := f.client.FetchPin(f.ctx, f.provider.Endpoint)
	f.Expect(pin).To(Equal(f.provider.Pin()))
	f.Expect(f.provider.Calls).To(BeEmpty())

	t.Log("the right CA with the right name is accepted")
	f.session.Provider = remote.Provider{
		Endpoint:   f.provider.Endpoint,
		CA:         f.provider.CA(),
		ServerName: odfprovider.ServerName,
	}
	f.Expect(f.client.Acknowledge(f.ctx, f.session)).To(done)
}

func TestEachRefusalHasItsCauseAndNoCredential(t *testing.T) {
	f := newFixture(t, 17)

	t.Log("a used or expired ticket")
	expiredTicket := odfprovider.Ticket(ticket.Ticket{ID: "old", Expiry: 1})
	f.Expect(f.onboard(validTicket, "cluster").Reason).To(Equal("TokenAlreadyUsed"))
	f.Expect(f.onboard(validTicket, "other").Reason).To(Equal("TokenAlreadyUsed"))
	f.Expect(f.onboard(expiredTicket, "other")).To(reports("TokenInvalid", "ticket (redacted)"))

	t.Log("a disabled consumer")
	f.provider.Consumers[f.session.ConsumerID].Enabled = false
	f.Expect(f.sendHeartbeat().Reason).To(Equal("ConsumerDisabled"))
	f.Expect(f.client.Offboard(f.ctx, f.session, remote.MustKeepData).Reason).
		To(Equal(remote.ReasonErasureNotConfirmed))

	t.Log("a deleted consumer")
	clear(f.provider.Consumers)
	f.Expect(f.sendHeartbeat()).To(reports(remote.ReasonConsumerUnknown, `"(redacted)"`))
	f.Expect(f.client.Acknowledge(f.ctx, f.session).Reason).To(Equal(remote.ReasonConsumerUnknown))
	f.Expect(f.client.Offboard(f.ctx, f.session, remote.MustKeepData)).To(done)

	t.Log("a provider that is too old")
	f.provider.Minor = 15
	f.Expect(f.onboard(validTicket, "cluster")).To(reports(remote.ReasonUnsupported, "none of the versions"))

	t.Log("a provider that is down")
	f.provider.Down = true
	result := f.sendHeartbeat()
	f.Expect(result).To(reports(remote.ReasonUnreachable, "connection refused"))
	f.Expect(result.State).To(Equal(outcome.IsWaiting))
	f.Expect(f.client.Offboard(f.ctx, f.session, remote.MayErase).Done()).To(BeFalse())
}

func TestAProviderCannotNameOtherSecrets(t *testing.T) {
	const nodeSecret = "csi.storage.k8s.io/node-stage-secret-name"

	f := newFixture(t, 18)
	claim := remote.Claim{Session: f.session, Name: "b", Block: true, EncryptionMethod: "vault"}
	f.Expect(f.client.Fulfill(f.ctx, claim)).To(done)

	t.Log("resources that no class refers to are left out")
	f.provider.Tamper = func(config *pb.Config) {
		config.Resources = append(config.Resources,
			pb.NewResource("Secret", "webhook", map[string]string{"a": "b"}),
			pb.NewResource("StorageClass", "unknown", 1),
		)
	}
	f.Expect(f.client.Fetch(f.ctx, claim).Secrets).To(And(HaveLen(2), Not(HaveKey("webhook"))))

	t.Log("a class with a forbidden parameter is refused")
	forbidden := []map[string]string{
		{nodeSecret: "webhook"},
		{nodeSecret: "ceph-client-of-another"},
		{nodeSecret: "${pvc.name}"},
		{"encrypted": "false"},
	}

	for _, parameters := range forbidden {
		f.provider.ExtraParameters = parameters

		grant := f.client.Fetch(f.ctx, claim)

		f.Expect(grant.Reason).To(Equal("UnreadableAnswer"))
		f.Expect(grant.Secrets).To(BeEmpty())
	}

	t.Log("an answer that is too large is refused")
	f.provider.ExtraParameters = map[string]string{"large": strings.Repeat("x", 2<<20)}
	f.Expect(f.client.Fetch(f.ctx, claim)).To(reports("ProviderLimit", "larger than max"))
}
