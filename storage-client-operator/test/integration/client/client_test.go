package client_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/testkit"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/storageclient"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

func TestEachSupportedReleaseConnects(t *testing.T) {
	for minor := 16; minor <= 18; minor++ {
		t.Run(fmt.Sprint(minor), func(t *testing.T) {
			w := newWorld(t)
			w.Model.first.Minor = minor
			version := fmt.Sprint("4.", minor)

			text := newTicket("a")
			wrapped := text[:40] + "\r\n  " + text[40:] + "\n"

			w.Must(w.Create(newClient("a", withDefaultClaims, withTicket(wrapped)), newDriverSet("{}")))
			w.expectReady()

			connected := w.Now()
			w.Expect(connected.Status.Phase).To(Equal(ocs.ClientConnected))
			w.Expect(connected.Status.ProviderVersion).To(Equal(version))
			w.Expect(connected.Annotations).To(HaveKeyWithValue(ocs.ChannelAnnotation, "stable-"+version))

			w.Expect(w.claim(blockClaim).Status.Phase).To(Equal(ocs.ClaimReady))
			w.Expect(w.claim(fileClaim).Status.Phase).To(Equal(ocs.ClaimReady))
			w.Expect(w.consumer().Heartbeat.GetClientName()).To(Equal("a"))

			visibleToUsers := fmt.Sprint(connected, w.csiConfig(), w.Events())
			w.Expect(visibleToUsers).NotTo(ContainSubstring(w.consumerID()))
		})
	}
}

func TestAClientThatCannotOnboardSaysWhy(t *testing.T) {
	signed := func(content ticket.Ticket) string { return withTicket(odfprovider.Ticket(content)) }

	cases := []struct {
		overlay   string
		wantCause string
	}{
		{
			overlay:   signed(ticket.Ticket{ID: "a", Expiry: 1e9}),
			wantCause: "TokenExpired: the ticket expired at 2001",
		},
		{
			overlay:   signed(ticket.Ticket{ID: "a", Role: "ocs-peer"}),
			wantCause: "TokenInvalid: spec.onboardingTicket: its role",
		},
		{
			overlay:   signed(ticket.Ticket{ID: "a", Pin: newModel().second.Pin()}),
			wantCause: "ProviderUntrusted",
		},
		{
			overlay:   withTicket("abc"),
			wantCause: "TokenInvalid: spec.onboardingTicket: a ticket",
		},
		{
			overlay:   "{spec: {onboardingTicket: '', onboardingTicketSecretRef: {name: absent}}}",
			wantCause: "TicketMissing: spec.onboardingTicketSecretRef",
		},
		{
			overlay:   "{spec: {tls: {caBundle: LS0tLS1C}}}",
			wantCause: "InvalidSpec: spec.tls.caBundle",
		},
	}

	for _, test := range cases {
		t.Run(test.wantCause, func(t *testing.T) {
			w := newWorld(t)

			w.Must(w.Create(newClient("a", test.overlay)))
			w.Expect(w.clientStalled()).To(HavePrefix("True " + test.wantCause))
			w.Expect(w.Model.first.Consumers).To(BeEmpty())

			w.deleteAndSettle(w.Now())
			w.Expect(w.Read("a", &storageClient{})).To(BeFalse(), "a client that was never onboarded can be deleted")
		})
	}
}

func TestALaterProviderIsUnsupportedAndGetsNoTicket(t *testing.T) {
	w := newWorld(t)
	w.Model.first.Minor = 19

	w.Must(w.Create(newClient("a")))

	w.Expect(w.clientStalled()).To(And(HavePrefix("True ProviderUnsupported"), ContainSubstring("4.19")))
	w.Expect(w.providerCalls()).NotTo(ContainElement("OnboardConsumer"))
}

// untrusted matches the condition Stalled of a client that refuses a provider, and shows that provider's pin.
func untrusted(provider *odfprovider.Provider) OmegaMatcher {
	return And(HavePrefix("True ProviderUntrusted"), ContainSubstring(provider.Pin()))
}

func TestTheFirstKeyIsPinnedUntilTheSpecNamesAnother(t *testing.T) {
	w := newConnectedWorld(t)
	provider := w.Model.first

	w.changeProvider(func(p *odfprovider.Provider) {
		p.ChangeKey()
		p.Calls = nil
	})
	w.Expect(w.clientStalled()).To(untrusted(provider))
	w.Expect(w.providerCalls()).To(BeEmpty())

	w.Merge(withPin(provider.Pin()))
	w.expectReady()

	w.Merge(fmt.Sprintf(
		"{spec: {tls: {pin: '', caBundle: %q, serverName: %s}}}", provider.CA(), odfprovider.ServerName))
	w.Expect(w.clientCondition(storageclient.ConditionTrusted)).To(HavePrefix("True SignedByCA"))
}

func TestATicketGoesOnlyToAVerifiedProvider(t *testing.T) {
	w := newWorld(t)

	w.Must(w.Create(newClient("a", withoutTrustOnFirstUse)))
	w.Expect(w.clientStalled()).To(untrusted(w.Model.first))
	w.Expect(w.providerCalls()).To(BeEmpty())

	w.Merge(withPin(w.Model.first.Pin()))
	w.expectReady()
}

func TestATicketsOwnPinIsEnough(t *testing.T) {
	w := newWorld(t)
	pinned := odfprovider.Ticket(ticket.Ticket{ID: "a", Pin: w.Model.first.Pin()})

	w.Must(w.Create(newClient("a", withoutTrustOnFirstUse, withTicket(pinned))))

	w.expectReady()
}

func TestAClientThatHasStoredAPinNeedsNoSetting(t *testing.T) {
	w := newConnectedWorld(t)

	w.Merge(withoutTrustOnFirstUse)

	w.Expect(w.clientCondition(storageclient.ConditionTrusted)).To(HavePrefix("True KeyPinned"))
	w.expectReady()
}

func TestARestoreWithNoStatusAndNoTicketWorks(t *testing.T) {
	w := newConnectedWorld(t)
	w.Merge("{metadata: {finalizers: []}}")
	w.Must(w.Client.Delete(w.ctx, w.Now()))

	w.Must(w.Create(newClient("a", withTicket(""))))

	w.expectReady()
	w.Expect(w.claim(blockClaim).Status.Phase).To(Equal(ocs.ClaimReady))
}

func TestRedHatsClientIsTakenOverByItsStatus(t *testing.T) {
	w := newWorld(t)
	w.Model.first.Consumers["old-id"] = &odfprovider.Consumer{Name: "old", Enabled: true, Claims: map[string]*pb.Claim{}}
	w.Must(w.Create(newClient("a", withoutTrustOnFirstUse)))

	fromRedHat := w.Now()
	fromRedHat.Status.ID = "old-id"
	fromRedHat.Status.Phase = ocs.ClientConnected
	w.Must(w.Client.Status().Update(w.ctx, fromRedHat))

	w.Expect(w.clientStalled()).To(HavePrefix("True ProviderUntrusted"))
	w.Expect(w.providerCalls()).To(BeEmpty(), "the ID is a credential too")

	w.Merge(withPin(w.Model.first.Pin()))
	w.expectReady()
	w.Expect(w.Now().Status.ID).To(BeEmpty())
	w.Expect(w.providerCalls()).NotTo(ContainElement("OnboardConsumer"))
}

func TestTwoProvidersDoNotDisturbEachOther(t *testing.T) {
	g := NewWithT(t)
	trial := newSuite(defineDriverSets).NewTrial(t)

	ofFirst := newClient("a", withDefaultClaims)
	ofSecond := newClient("b", withDefaultClaims, withEndpoint("provider-2.test:50051"))
	trial.Must(trial.Create(newDriverSet("{}"), ofFirst, ofSecond))
	trial.Settled()

	trial.Model.second.Change(func(p *odfprovider.Provider) { p.Monitors = []string{"10.2.0.9:3300"} })
	trial.Settled()

	configMap := &corev1.ConfigMap{}
	trial.Read(csi.ConfigMapName, configMap)
	config := csi.ParseConfig(configMap.Data[csi.ConfigKey])

	g.Expect(config).To(HaveLen(4))
	g.Expect(config[csi.ClusterID("a-cephfs")]["monitors"]).To(ConsistOf("10.1.0.1:3300", "10.1.0.2:3300"))
	g.Expect(config[csi.ClusterID("b-cephfs")]["monitors"]).To(ConsistOf("10.2.0.9:3300"))
}

func TestAnUnreachableProviderChangesNothingAndCanBeAbandoned(t *testing.T) {
	w := newConnectedWorld(t)
	writesBefore := len(w.Writes())

	w.changeProvider(func(p *odfprovider.Provider) { p.Down = true })
	w.Expect(w.clientCondition(component.ConditionReady)).To(HavePrefix("False ProviderUnreachable"))
	w.Expect(w.Writes()[writesBefore:]).To(HaveEach(HaveSuffix("/status")))
	w.Expect(w.claim(fileClaim).Status.Phase).To(Equal(ocs.ClaimReady))

	w.deleteAndSettle(w.Now())
	w.Expect(testkit.Condition(w.Now(), component.ConditionReconciling)).To(ContainSubstring(ocs.AbandonAnnotation))

	w.Merge(abandoned)
	w.Must(w.Settle())
	w.Expect(w.Read("a", &storageClient{})).To(BeFalse())
	w.Expect(w.consumer().Claims).To(HaveLen(2))
}

func TestAQuotaIsReplacedAndWithdrawn(t *testing.T) {
	const quotaName = "storage-client-0cc175b9c0f1b6a831c399e269772661-resourceqouta"

	w := newConnectedWorld(t)
	quota := platform.ClusterQuota.New()

	for _, size := range []string{"5Gi", "9Gi"} {
		w.changeProvider(func(p *odfprovider.Provider) { p.Quota = size })
		w.Expect(w.Settled().Status.Quota.String()).To(Equal(size))

		w.Read(quotaName, quota)
		w.Expect(foreignkind.Text(quota, "spec", "quota", "hard", "requests.storage")).To(Equal(size))
	}

	w.changeProvider(func(p *odfprovider.Provider) { p.Quota = "" })
	w.expectReady()
	w.Expect(w.Read(quotaName, quota)).To(BeFalse())
}

func TestOpenShiftsIdentityIsUsedWhereThereIsOne(t *testing.T) {
	version := platform.ClusterVersion.New()
	version.SetName("version")
	version.Object["spec"] = foreignkind.Fields{"clusterID": "c1"}

	w := newConnectedWorld(t, version)

	w.Expect(w.consumer().Name).To(Equal("storageconsumer-c1"))
}
