package provider_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

const gibibyte = 1 << 30

// world is the cluster of one test. It has the consumer "shop" with a quota of 1Gi. The resource of its Trial is
// that consumer's one share.
type world struct {
	testkit.Trial[*storage.StorageShare, share.State, model]
	*WithT
	t *testing.T
}

// shareCondition lets the controllers settle, and returns one of the share's conditions.
func (w world) shareCondition(conditionType string) string {
	return testkit.Condition(w.Settled(), conditionType)
}

// consumerCondition lets the controllers settle, and returns one of the consumer's conditions.
func (w world) consumerCondition(conditionType string) string {
	w.Must(w.Settle())

	return testkit.Condition(w.consumer(), conditionType)
}

func (w world) consumer() *storage.StorageConsumer {
	shop := &storage.StorageConsumer{}
	w.Read("shop", shop)

	return shop
}

// nodeUser lets the controllers settle, and returns the name of the node's user in the share's Secret.
func (w world) nodeUser() string {
	secret := &corev1.Secret{}
	w.Read(w.Settled().Name, secret)

	return string(secret.Data[share.NodeID])
}

func (w world) deleteConsumer() {
	w.Must(w.Client.Delete(w.t.Context(), newConsumer(inNamespace(w.Namespace))))
}

// dropShareStatus lets the controllers settle, and then empties the share's status as a restore does.
func (w world) dropShareStatus() {
	restored := w.Settled()
	restored.Status = storage.StorageShareStatus{}

	w.Must(w.Client.Status().Update(w.t.Context(), restored))
}

// The checks are subtests so that they share one API server.
func TestTheProviderMetersRotatesAndPurges(t *testing.T) {
	suite := newSuite(t, defineShares, defineConsumers)

	run := func(name string, check func(world)) {
		t.Run(name, func(t *testing.T) {
			w := world{Trial: suite.NewTrial(t), WithT: NewWithT(t), t: t}
			w.Must(w.Create(newShare("a"), newConsumer("{spec: {quota: 1Gi}}")))

			check(w)
		})
	}

	run("usage and silence are reported", usageAndSilenceAreReported)
	run("a rotation swaps user and key at once, and keeps one generation", rotationKeepsOneGeneration)
	run("without a list of connections, keys are revoked but access is unknown", revocationWithoutConnectionList)
	run("a connected provisioner is reported, and holds up no deletion", connectedProvisionerHoldsUpNoDeletion)
	run("a share that is restored from an old backup keeps the newer keys", restoredShareKeepsNewerKeys)
	run("a share that is restored before its consumer keeps its keys and mounts", shareRestoredFirstKeepsItsKeys)
	run("a node outside the networks is named", nodeOutsideTheNetworksIsNamed)
	run("an outage of Ceph keeps the keys", cephOutageKeepsTheKeys)
	run("a measurement that fails holds up neither keys nor a purge", failedMeasurementHoldsUpNothing)
	run("a measurement that fails lifts no quota", failedMeasurementLiftsNoQuota)
	run("only a revoked share can be purged", onlyARevokedShareCanBePurged)
}

func usageAndSilenceAreReported(w world) {
	const oldLease = `
metadata:
  name: consumer-` + tenant + `
  labels: {app.kubernetes.io/managed-by: storage-provider}
spec: {renewTime: '2020-01-01T00:00:00.000000Z'}`

	w.Settled()

	w.Model.Provision(400 * gibibyte)
	w.Expect(w.consumerCondition(consumer.ConditionWithinQuota)).
		To(HavePrefix("False OverProvisioned: its volumes' sizes add up to 400Gi"))

	w.Model.Fill(2 * gibibyte)
	w.Expect(w.consumerCondition(consumer.ConditionWithinQuota)).To(HavePrefix("False OverQuota: it uses 2Gi of 1Gi"))

	w.Put(testkit.FromYAML[coordinationv1.Lease](oldLease))
	w.Expect(w.consumerCondition(consumer.ConditionHeard)).
		To(Equal("False Silent: cluster has been silent since 2020-01-01T00:00:00Z"))
}

func rotationKeepsOneGeneration(w world) {
	for generation := range 3 {
		w.Merge(fmt.Sprintf("{spec: {keyGeneration: %d}}", generation))
		writesBefore := len(w.Writes())

		w.Expect(w.nodeUser()).To(HaveSuffix(fmt.Sprintf("-%d-node", generation)))

		writes := strings.Join(w.Writes()[writesBefore:], " ")
		w.Expect(strings.Count(writes, "secrets/")).To(Equal(1))
	}

	w.Expect(w.Model.State()).To(And(ContainSubstring("-1-node"), Not(ContainSubstring("-0-node"))))
	w.Expect(w.Model.ServedUsers()).To(ConsistOf(HaveSuffix("-1-node"), HaveSuffix("-2-node")))
	w.Expect(testkit.Condition(w.Now(), share.ConditionKeysCurrent)).To(HavePrefix("False PreviousKeysInUse"))
}

func revocationWithoutConnectionList(w world) {
	w.Settled()

	w.Model.SetListingFails(true)
	w.Merge("{spec: {state: Revoked}}")
	w.Expect(w.shareCondition(share.ConditionAccessible)).To(HavePrefix("Unknown ConnectionsUnknown"))
	w.Expect(w.Model.State()).NotTo(ContainSubstring("-provisioner"))

	w.Model.SetListingFails(false)
	w.Expect(w.shareCondition(share.ConditionAccessible)).To(HavePrefix("False DataKept"))
	w.Expect(w.Model.ServedUsers()).To(BeEmpty())
}

func connectedProvisionerHoldsUpNoDeletion(w world) {
	provisioner, _ := share.UserNames(w.Settled().Name, "t1", 0)
	w.Model.Connect(provisioner, "192.0.2.9:0/1234")

	w.Put(newConsumer("{metadata: {finalizers: [" + storage.Finalizer + "]}, spec: {state: Offboarded}}"))
	w.Expect(w.consumerCondition(component.ConditionReady)).
		To(And(HavePrefix("False RevokingKeys"), ContainSubstring("192.0.2.9")))

	w.deleteConsumer()
	w.Expect(w.shareCondition(share.ConditionAccessible)).To(HavePrefix("True ManagerReachable"))
	w.Expect(w.Read("shop", &storage.StorageConsumer{})).To(BeFalse())

	w.Model.CloseConnection(provisioner)
	w.Expect(w.shareCondition(share.ConditionAccessible)).To(HavePrefix("False DataKept"))

	w.t.Log("a consumer with the same name and tenant gets the share back")
	w.Put(newConsumer("{spec: {ticketID: t2}}"))
	w.Expect(w.shareCondition(share.ConditionAccessible)).To(HavePrefix("True HasKeys"))
}

func restoredShareKeepsNewerKeys(w world) {
	stalled := func() string { return w.shareCondition(component.ConditionStalled) }

	w.Merge("{spec: {keyGeneration: 1}}")
	w.Expect(stalled()).To(HavePrefix("False"))
	cephBefore := w.Model.State()

	w.t.Log("the backup is from before a rotation")
	w.Merge("{spec: {keyGeneration: 0}}")
	w.Expect(stalled()).To(HavePrefix("True KeysAreNewer: Ceph has keys of generation 1"))

	w.t.Log("the backup is from before a new ticket")
	w.Merge("{spec: {keyGeneration: 1}}")
	w.dropShareStatus()
	w.Put(newConsumer("{spec: {ticketID: earlier}}"))
	w.Expect(stalled()).To(HavePrefix("True KeysAreNewer: Ceph has keys of another ticket"))

	w.Put(newConsumer())
	w.Expect(stalled()).To(HavePrefix("False"))
	w.Expect(w.Model.State()).To(Equal(cephBefore))
}

func shareRestoredFirstKeepsItsKeys(w world) {
	w.dropShareStatus()
	cephBefore := w.Model.State()

	// Replacing the consumer removes its finalizer, so that it disappears at once.
	w.Put(newConsumer())
	w.deleteConsumer()
	w.Expect(w.shareCondition(component.ConditionStalled)).To(HavePrefix("True ConsumerMissing"))

	w.Put(newConsumer())
	w.Expect(w.shareCondition(component.ConditionReady)).To(HavePrefix("True"))
	w.Expect(w.Model.State()).To(Equal(cephBefore))
}

func nodeOutsideTheNetworksIsNamed(w world) {
	w.Expect(w.consumerCondition(consumer.ConditionConfined)).To(HavePrefix("False NoNetworks"))

	w.Put(newConsumer("{spec: {networks: [198.51.100.0/24]}}"))

	w.Expect(w.consumerCondition(consumer.ConditionConfined)).To(HavePrefix("True"))
	w.Expect(w.shareCondition(component.ConditionStalled)).
		To(HavePrefix("True OutsideNetworks: its keys are used from 192.0.2.7"))
}

func cephOutageKeepsTheKeys(w world) {
	w.Settled()

	w.Model.SetDown(true)

	w.Expect(w.shareCondition(component.ConditionReady)).To(HavePrefix("False CephFailed"))
	w.Expect(w.Read(w.Now().Name, &corev1.Secret{})).To(BeTrue())
}

func failedMeasurementHoldsUpNothing(w world) {
	w.Settled()
	w.Model.SetMeasureFails(true)

	w.Merge("{spec: {keyGeneration: 1}}")
	w.Expect(w.nodeUser()).To(HaveSuffix("-1-node"))

	rotated := w.Now()
	w.Expect(testkit.Condition(rotated, component.ConditionReady)).To(HavePrefix("True"))

	w.t.Log("the earlier zero is withdrawn")
	w.Expect(testkit.Condition(rotated, share.ConditionMeasured)).To(HavePrefix("False MeasurementFailed"))
	w.Expect(rotated.Status.Used).To(BeNil())
	w.Expect(share.DescribeContents(rotated)).To(Equal("an unknown amount of data"))
	w.Expect(w.consumerCondition(consumer.ConditionWithinQuota)).To(HavePrefix("Unknown NotMeasured"))
	w.Expect(w.consumer().Status.Used).To(BeNil())

	w.Merge("{spec: {state: Revoked}}")
	w.Merge("{spec: {state: Purged}}")
	w.Expect(w.shareCondition(share.ConditionAccessible)).To(HavePrefix("False NoData"))
}

func failedMeasurementLiftsNoQuota(w world) {
	w.Settled()
	w.Model.Fill(2 * gibibyte)
	w.Settled()

	w.Model.SetMeasureFails(true)

	w.Expect(w.consumerCondition(consumer.ConditionWithinQuota)).To(HavePrefix("False OverQuota: it uses 2Gi of 1Gi"))
}

func onlyARevokedShareCanBePurged(w world) {
	w.Settled()

	purge := testkit.Merging[*storage.StorageShare]("{spec: {state: Purged}}")
	w.Expect(w.Edit(purge)).To(MatchError(ContainSubstring("revoke a share before")))

	w.Merge("{spec: {state: Revoked}}")
	w.Merge("{spec: {state: Purged}}")
	w.Expect(w.shareCondition(share.ConditionAccessible)).To(HavePrefix("False NoData"))
}
