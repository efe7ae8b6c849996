package client_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/testkit"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/storageclient"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

type world struct {
	testkit.Trial[*storageClient, storageclient.State, model]
	*WithT
	ctx context.Context
}

func newWorld(t *testing.T) world {
	return world{suiteOf(clients).NewTrial(t), NewWithT(t), t.Context()}
}

// connected has the client "a", with both of its claims.
func connected(t *testing.T, objects ...client.Object) world {
	t.Helper()
	w := newWorld(t)
	w.Must(w.Create(clientOf("a", withClaims), append(objects, driversWith("{}"))...))
	w.isReady()

	return w
}

func (w world) isReady() {
	w.Expect(testkit.Condition(w.Settled(), component.ConditionReady)).To(HavePrefix("True"))
}

func (w world) stalled() string {
	return testkit.Condition(w.Settled(), component.ConditionStalled)
}

func (w world) claim(name string) *storageClaim {
	claim := &storageClaim{}
	w.Expect(w.Read(name, claim)).To(BeTrue(), name)

	return claim
}

func (w world) config() csi.Config {
	config := &corev1.ConfigMap{}
	w.Read(csi.ConfigMapName, config)

	return csi.ParseConfig(config.Data[csi.ConfigKey])
}

func (w world) class(name string) *storagev1.StorageClass {
	class := &storagev1.StorageClass{}
	w.Read(name, class)

	return class
}

func (w world) calls() (calls []string) {
	w.Model.first.Change(func(p *odfprovider.Provider) { calls = slices.Clone(p.Calls) })
	return calls
}

func (w world) remove(object client.Object) {
	w.Must(w.Client.Delete(w.ctx, object))
	w.Must(w.Settle())
}

func (w world) consumerID() string { return w.Model.first.IDFor("a") }

func TestEachSupportedReleaseConnects(t *testing.T) {
	for minor := 16; minor <= 18; minor++ {
		t.Run(fmt.Sprint(minor), func(t *testing.T) {
			w := newWorld(t)
			w.Model.first.Minor = minor
			folded := ticketOf("a")[:40] + "\r\n  " + ticketOf("a")[40:] + "\n"
			w.Must(w.Create(clientOf("a", withClaims, fmt.Sprintf("{spec: {onboardingTicket: %q}}", folded)), driversWith("{}")))
			w.isReady()
			w.Expect(w.Now().Status).To(And(HaveField("Phase", ocs.ClientConnected), HaveField("ProviderVersion", fmt.Sprint("4.", minor))))
			w.Expect(w.Now().Annotations).To(HaveKeyWithValue(ocs.ChannelAnnotation, fmt.Sprint("stable-4.", minor)))
			w.Expect([]ocs.ClaimPhase{w.claim("a-ceph-rbd").Status.Phase, w.claim("a-cephfs").Status.Phase}).To(HaveEach(ocs.ClaimReady))
			w.Expect(w.Model.first.Consumers[w.consumerID()].Heartbeat.GetClientName()).To(Equal("a"))
			w.Expect(fmt.Sprint(w.Now(), w.config(), w.Events())).NotTo(ContainSubstring(w.consumerID()))
		})
	}
}

func TestWhatKeepsAClientOutIsNamed(t *testing.T) {
	with := func(content ticket.Ticket) string {
		return "{spec: {onboardingTicket: " + odfprovider.Ticket(content) + "}}"
	}
	for cause, text := range map[string]string{
		"TokenExpired: the ticket expired at 2001":      with(ticket.Ticket{ID: "a", Expiry: 1e9}),
		`TokenInvalid: spec.onboardingTicket: its role`: with(ticket.Ticket{ID: "a", Role: "ocs-peer"}),
		"ProviderUntrusted":                             with(ticket.Ticket{ID: "a", Pin: newModel().second.Pin()}),
		"TokenInvalid: spec.onboardingTicket: a ticket": "{spec: {onboardingTicket: abc}}",
		"TicketMissing: spec.onboardingTicketSecretRef": "{spec: {onboardingTicket: '', onboardingTicketSecretRef: {name: absent}}}",
		"InvalidSpec: spec.tls.caBundle":                "{spec: {tls: {caBundle: LS0tLS1C}}}",
	} {
		t.Run(cause, func(t *testing.T) {
			w := newWorld(t)
			w.Must(w.Create(clientOf("a", text)))
			w.Expect(w.stalled()).To(HavePrefix("True " + cause))
			w.Expect(w.Model.first.Consumers).To(BeEmpty())
			w.remove(w.Now())
			w.Expect(w.Read("a", &storageClient{})).To(BeFalse(), "one that was never onboarded can be deleted")
		})
	}
}

func TestALaterProviderIsUnsupportedAndGetsNoTicket(t *testing.T) {
	w := newWorld(t)
	w.Model.first.Minor = 19
	w.Must(w.Create(clientOf("a")))
	w.Expect(w.stalled()).To(And(HavePrefix("True ProviderUnsupported"), ContainSubstring("4.19")))
	w.Expect(w.calls()).NotTo(ContainElement("OnboardConsumer"))
}

func TestTheFirstKeyIsPinnedUntilTheSpecNamesAnother(t *testing.T) {
	w := connected(t)
	w.Model.first.Change(func(p *odfprovider.Provider) {
		p.ChangeKey()
		p.Calls = nil
	})

	w.Expect(w.stalled()).To(And(HavePrefix("True ProviderUntrusted"), ContainSubstring(w.Model.first.Pin())))
	w.Expect(w.calls()).To(BeEmpty())
	w.Merge("{spec: {tls: {pin: '" + w.Model.first.Pin() + "'}}}")
	w.isReady()
	w.Merge(fmt.Sprintf(
		"{spec: {tls: {pin: '', caBundle: %q, serverName: %s}}}", w.Model.first.CA(), odfprovider.ServerName))
	w.Expect(testkit.Condition(w.Settled(), storageclient.ConditionTrusted)).To(HavePrefix("True SignedByCA"))
}

const withoutTrust = "{spec: {tls: {trustOnFirstUse: false}}}"

func TestATicketGoesOnlyToAProviderThatIsRecognised(t *testing.T) {
	w := newWorld(t)
	w.Must(w.Create(clientOf("a", withoutTrust)))
	w.Expect(w.stalled()).To(And(HavePrefix("True ProviderUntrusted"), ContainSubstring(w.Model.first.Pin())))
	w.Expect(w.calls()).To(BeEmpty())

	w.Merge("{spec: {tls: {pin: '" + w.Model.first.Pin() + "'}}}")
	w.isReady()
}

func TestATicketsOwnPinIsEnough(t *testing.T) {
	w := newWorld(t)
	pinned := odfprovider.Ticket(ticket.Ticket{ID: "a", Pin: w.Model.first.Pin()})
	w.Must(w.Create(clientOf("a", withoutTrust, "{spec: {onboardingTicket: "+pinned+"}}")))
	w.isReady()
}

func TestAClientThatHasPinnedNeedsNoSetting(t *testing.T) {
	w := connected(t)
	w.Merge(withoutTrust)
	w.Expect(testkit.Condition(w.Settled(), storageclient.ConditionTrusted)).To(HavePrefix("True KeyPinned"))
	w.isReady()
}

func TestARestoreWithNoStatusAndNoTicketWorks(t *testing.T) {
	w := connected(t)
	w.Merge("{metadata: {finalizers: []}}")
	w.Must(w.Client.Delete(w.ctx, w.Now()))
	w.Must(w.Create(clientOf("a", "{spec: {onboardingTicket: ''}}")))
	w.isReady()
	w.Expect(w.claim("a-ceph-rbd").Status.Phase).To(Equal(ocs.ClaimReady))
}

func TestRedHatsClientIsTakenOverByItsStatus(t *testing.T) {
	w := newWorld(t)
	w.Model.first.Consumers["old-id"] = &odfprovider.Consumer{Name: "old", Enabled: true, Claims: map[string]*pb.Claim{}}
	w.Must(w.Create(clientOf("a", withoutTrust)))
	theirs := w.Now()
	theirs.Status.ID = "old-id"
	theirs.Status.Phase = ocs.ClientConnected
	w.Must(w.Client.Status().Update(w.ctx, theirs))
	w.Expect(w.stalled()).To(HavePrefix("True ProviderUntrusted"))
	w.Expect(w.calls()).To(BeEmpty(), "the ID is a credential too")

	w.Merge("{spec: {tls: {pin: '" + w.Model.first.Pin() + "'}}}")
	w.isReady()
	w.Expect(w.Now().Status.ID).To(BeEmpty())
	w.Expect(w.calls()).NotTo(ContainElement("OnboardConsumer"))
}

func TestTwoProvidersDoNotDisturbEachOther(t *testing.T) {
	w := suiteOf(driverSets).NewTrial(t)
	g := NewWithT(t)
	stored := &corev1.ConfigMap{}
	w.Must(w.Create(driversWith("{}"), clientOf("a", withClaims), clientOf("b", withClaims,
		"{spec: {storageProviderEndpoint: 'provider-2.test:50051'}}")))
	w.Settled()
	w.Model.second.Change(func(p *odfprovider.Provider) { p.Monitors = []string{"10.2.0.9:3300"} })
	w.Settled()
	w.Read(csi.ConfigMapName, stored)
	config := csi.ParseConfig(stored.Data[csi.ConfigKey])
	g.Expect(config).To(HaveLen(4))
	g.Expect(config[csi.Hash("a-cephfs")]["monitors"]).To(ConsistOf("10.1.0.1:3300", "10.1.0.2:3300"))
	g.Expect(config[csi.Hash("b-cephfs")]["monitors"]).To(ConsistOf("10.2.0.9:3300"))
}

func TestAnUnreachableProviderChangesNothingAndCanBeAbandoned(t *testing.T) {
	w := connected(t)
	before := len(w.Writes())
	w.Model.first.Change(func(p *odfprovider.Provider) { p.Down = true })
	w.Expect(testkit.Condition(w.Settled(), component.ConditionReady)).To(HavePrefix("False ProviderUnreachable"))
	w.Expect(w.Writes()[before:]).To(HaveEach(HaveSuffix("/status")))
	w.Expect(w.claim("a-cephfs").Status.Phase).To(Equal(ocs.ClaimReady))

	w.remove(w.Now())
	w.Expect(testkit.Condition(w.Now(), component.ConditionReconciling)).To(ContainSubstring(ocs.AbandonAnnotation))
	w.Merge("{metadata: {annotations: {" + ocs.AbandonAnnotation + ": 'true'}}}")
	w.Must(w.Settle())
	w.Expect(w.Read("a", &storageClient{})).To(BeFalse())
	w.Expect(w.Model.first.Consumers[w.consumerID()].Claims).To(HaveLen(2))
}

func TestAQuotaIsReplacedAndWithdrawn(t *testing.T) {
	w := connected(t)
	quota := platform.ClusterQuota.New()
	name := "storage-client-0cc175b9c0f1b6a831c399e269772661-resourceqouta"
	for _, size := range []string{"5Gi", "9Gi"} {
		w.Model.first.Change(func(p *odfprovider.Provider) { p.Quota = size })
		w.Expect(w.Settled().Status.Quota.String()).To(Equal(size))
		w.Read(name, quota)
		w.Expect(foreignkind.Text(quota, "spec", "quota", "hard", "requests.storage")).To(Equal(size))
	}

	w.Model.first.Change(func(p *odfprovider.Provider) { p.Quota = "" })
	w.isReady()
	w.Expect(w.Read(name, quota)).To(BeFalse())
}

func TestOpenShiftsIdentityIsUsedWhereThereIsOne(t *testing.T) {
	version := platform.ClusterVersion.New()
	version.SetName("version")
	version.Object["spec"] = foreignkind.Fields{"clusterID": "c1"}
	w := connected(t, version)
	w.Expect(w.Model.first.Consumers[w.consumerID()].Name).To(Equal("storageconsumer-c1"))
}
