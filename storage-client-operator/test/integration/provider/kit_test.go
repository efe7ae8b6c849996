package provider_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/api/crds"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
)

type model = *localceph.Model

func shares(m model, outside testkit.Outside) component.Definition[*storage.StorageShare, share.State] {
	return share.Define(m.Through(outside))
}

func consumers(m model, outside testkit.Outside) component.Definition[*storage.StorageConsumer, consumer.State] {
	return consumer.Define(m.Through(outside))
}

func suiteOf[R, Other component.Resource, S, T any](
	t *testing.T,
	own func(model, testkit.Outside) component.Definition[R, S],
	other func(model, testkit.Outside) component.Definition[Other, T],
) testkit.Suite[R, S, model] {
	// Such a suite follows every namespace, and so needs an API server that no other test uses.
	alone := testenv.StartFor(t, testenv.Options{CRDs: []string{"../../../api/crds"}})
	release, err := alone.InstallRelease(chart, providerOnly...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return testkit.Suite[R, S, model]{
		Env:       alone,
		Account:   release.Account,
		Namespace: release.Namespace,
		Confined:  true,
		Scheme:    scheme.Scheme,
		CRDs:      crds.FS,
		NewModel:  localceph.NewModel,
		Define:    own,
		Beside: func(m model, outside testkit.Outside) []testkit.Companion {
			return []testkit.Companion{testkit.NewCompanion(other(m, outside))}
		},
	}
}

const files = "{spec: {fileSystem: cephfs}}"

func TestKit(t *testing.T) {
	t.Run("StorageShare", shareKit)
	t.Run("StorageConsumer", consumerKit)
}

func shareKit(t *testing.T) {
	type steps = []testkit.Step[*storage.StorageShare, model]
	kit := suiteOf(t, shares, consumers)
	edit := testkit.Merging[*storage.StorageShare]
	objects := []client.Object{consumerOf("{spec: {quota: 1Gi}}")}
	kit.Scenarios = []testkit.Scenario[*storage.StorageShare, model]{
		{Name: "grant", Resource: shareOf("a", files), Objects: objects},
		{
			Name:     "revoke and grant anew",
			Resource: shareOf("a"),
			Objects:  objects,
			Steps: steps{
				{Name: "revoke", Edit: edit("{spec: {state: Revoked}}")},
				{Name: "grant", Edit: edit("{spec: {state: Granted, keyGeneration: 2}}")},
				{Name: "delete", Delete: true},
			},
		},
	}

	kit.Fields = testkit.Fields[*storage.StorageShare]{
		Resource: shareOf("a"),
		Objects:  objects,
		ByPath: map[string]testkit.Field{
			"spec.consumer":         {Values: []string{"absent"}},
			"spec.tenant":           {Values: []string{"other"}},
			"spec.state":            {Values: []string{"Revoked"}},
			"spec.keyGeneration":    {With: "{keyGeneration: 5}", Values: []string{"7"}, Fresh: true},
			"spec.fileSystem":       {Values: []string{"cephfs"}},
			"spec.pool":             {Values: []string{"ssd"}},
			"spec.claim":            {Values: []string{"b"}, Announced: true},
			"spec.encryptionMethod": {Values: []string{"vault"}, Announced: true},
		},
	}

	kit.Run(t)
}

func consumerKit(t *testing.T) {
	kit := suiteOf(t, consumers, shares)
	edit := testkit.Merging[*storage.StorageConsumer]
	objects := []client.Object{shareOf("a"), shareOf("b", files)}
	kit.Scenarios = []testkit.Scenario[*storage.StorageConsumer, model]{
		{Name: "activate", Resource: consumerOf(), Objects: objects},
		{
			Name:     "leave and return",
			Resource: consumerOf(),
			Objects:  objects,
			Steps: []testkit.Step[*storage.StorageConsumer, model]{
				{Name: "offboard", Edit: edit("{spec: {state: Offboarded}}")},
				{Name: "new ticket", Edit: edit("{spec: {state: Active, ticketID: t2, quota: 1Gi}}")},
				{Name: "delete", Delete: true},
			},
		},
	}

	kit.Fields = testkit.Fields[*storage.StorageConsumer]{
		Resource: consumerOf(),
		Objects:  objects,
		ByPath: map[string]testkit.Field{
			"spec.tenant":         {Values: []string{"fedcba9876543210"}},
			"spec.state":          {Values: []string{"Invited"}},
			"spec.quota":          {Values: []string{"1Gi"}},
			"spec.networks":       {Values: []string{"[192.0.2.0/24]"}},
			"spec.allowUnfencing": {With: "{networks: [192.0.2.0/24]}", Values: []string{"true"}},
			"spec.ticketID":       {Values: []string{"t2"}},
			"spec.clientName":     {Values: []string{"other"}, Announced: true},
		},
	}

	kit.Run(t)
}

func TestTheProviderMetersRotatesAndPurges(t *testing.T) {
	suite := suiteOf(t, shares, consumers)
	start := func(t *testing.T) (testkit.Trial[*storage.StorageShare, share.State, model], *WithT, func(string) string) {
		w := suite.NewTrial(t)
		w.Must(w.Create(shareOf("a"), consumerOf("{spec: {quota: 1Gi}}")))

		return w, NewWithT(t), func(name string) string {
			c := &storage.StorageConsumer{}
			w.Must(w.Settle())
			w.Read("shop", c)

			return testkit.Condition(c, name)
		}
	}

	t.Run("usage and silence are reported", func(t *testing.T) {
		w, g, condition := start(t)
		w.Settled()
		w.Model.Provision(400 << 30)
		g.Expect(condition(consumer.ConditionWithinQuota)).To(HavePrefix(
			"False OverProvisioned: its volumes' sizes add up to 400Gi"))
		w.Model.Fill(2 << 30)
		g.Expect(condition(consumer.ConditionWithinQuota)).To(HavePrefix("False OverQuota: it uses 2Gi of 1Gi"))
		w.Put(testkit.FromYAML[coordinationv1.Lease]("{metadata: {name: consumer-" + tenant + ", labels: {app.kubernetes.io/managed-by: storage-provider}}, spec: {renewTime: '2020-01-01T00:00:00.000000Z'}}"))
		g.Expect(condition(consumer.ConditionHeard)).To(Equal(
			"False Silent: cluster has been silent since 2020-01-01T00:00:00Z"))
	})

	t.Run("a rotation swaps user and key at once, and keeps one generation", func(t *testing.T) {
		w, g, _ := start(t)
		for generation := range int32(3) {
			w.Merge(fmt.Sprintf("{spec: {keyGeneration: %d}}", generation))
			secret := &corev1.Secret{}
			before := len(w.Writes())
			w.Read(w.Settled().Name, secret)
			g.Expect(string(secret.Data[share.NodeID])).To(HaveSuffix(fmt.Sprintf("-%d-node", generation)))
			g.Expect(strings.Count(strings.Join(w.Writes()[before:], " "), "secrets/")).To(Equal(1))
		}

		g.Expect(w.Model.State()).To(And(ContainSubstring("-1-node"), Not(ContainSubstring("-0-node"))))
		g.Expect(w.Model.Served()).To(ConsistOf(HaveSuffix("-1-node"), HaveSuffix("-2-node")))
		g.Expect(testkit.Condition(w.Now(), share.ConditionKeysCurrent)).To(HavePrefix("False PreviousKeysInUse"))
	})

	t.Run("without a list of connections the keys go, and access is not said to have ended", func(t *testing.T) {
		w, g, _ := start(t)
		w.Settled()
		w.Model.SetUnlisted(true)
		w.Merge("{spec: {state: Revoked}}")
		g.Expect(testkit.Condition(w.Settled(), share.ConditionAccessible)).To(HavePrefix("Unknown ConnectionsUnknown"))
		g.Expect(w.Model.State()).NotTo(ContainSubstring("-provisioner"))

		w.Model.SetUnlisted(false)
		g.Expect(testkit.Condition(w.Settled(), share.ConditionAccessible)).To(HavePrefix("False DataKept"))
		g.Expect(w.Model.Served()).To(BeEmpty())
	})

	t.Run("a connected provisioner is reported, and holds up no deletion", func(t *testing.T) {
		w, g, condition := start(t)
		provisioner, _ := share.UserNames(w.Settled().Name, "t1", 0)
		w.Model.Connect(provisioner, "192.0.2.9:0/1234")

		w.Put(consumerOf("{metadata: {finalizers: [" + storage.Finalizer + "]}, spec: {state: Offboarded}}"))
		g.Expect(condition(component.ConditionReady)).To(And(HavePrefix("False RevokingKeys"), ContainSubstring("192.0.2.9")))

		w.Must(w.Client.Delete(t.Context(), consumerOf("{metadata: {namespace: "+w.Namespace+"}}")))
		g.Expect(testkit.Condition(w.Settled(), share.ConditionAccessible)).To(HavePrefix("True ManagerReachable"))
		g.Expect(w.Read("shop", &storage.StorageConsumer{})).To(BeFalse())

		w.Model.Hangup(provisioner)
		g.Expect(testkit.Condition(w.Settled(), share.ConditionAccessible)).To(HavePrefix("False DataKept"))

		t.Log("a consumer with the same name and tenant gets the share back")
		w.Put(consumerOf("{spec: {ticketID: t2}}"))
		g.Expect(testkit.Condition(w.Settled(), share.ConditionAccessible)).To(HavePrefix("True HasKeys"))
	})

	t.Run("a share that is restored from before a rotation or a new ticket keeps the newer keys", func(t *testing.T) {
		w, g, _ := start(t)
		stalled := func() string { return testkit.Condition(w.Settled(), component.ConditionStalled) }

		w.Merge("{spec: {keyGeneration: 1}}")
		g.Expect(stalled()).To(HavePrefix("False"))
		before := w.Model.State()

		w.Merge("{spec: {keyGeneration: 0}}")
		g.Expect(stalled()).To(HavePrefix("True KeysAreNewer: Ceph has keys of generation 1"))

		w.Merge("{spec: {keyGeneration: 1}}")
		restored := w.Settled()
		restored.Status = storage.StorageShareStatus{}
		w.Must(w.Client.Status().Update(t.Context(), restored))
		w.Put(consumerOf("{spec: {ticketID: earlier}}"))
		g.Expect(stalled()).To(HavePrefix("True KeysAreNewer: Ceph has keys of another ticket"))

		w.Put(consumerOf())
		g.Expect(stalled()).To(HavePrefix("False"))
		g.Expect(w.Model.State()).To(Equal(before))
	})

	t.Run("a share that is restored before its consumer keeps its keys and its mounts", func(t *testing.T) {
		w, g, _ := start(t)
		restored := w.Settled()
		before := w.Model.State()

		restored.Status = storage.StorageShareStatus{}
		w.Must(w.Client.Status().Update(t.Context(), restored))
		w.Put(consumerOf())
		w.Must(w.Client.Delete(t.Context(), consumerOf("{metadata: {namespace: "+w.Namespace+"}}")))
		g.Expect(testkit.Condition(w.Settled(), component.ConditionStalled)).To(HavePrefix("True ConsumerMissing"))

		w.Put(consumerOf())
		g.Expect(testkit.Condition(w.Settled(), component.ConditionReady)).To(HavePrefix("True"))
		g.Expect(w.Model.State()).To(Equal(before))
	})

	t.Run("a node outside the networks is named", func(t *testing.T) {
		w, g, condition := start(t)
		g.Expect(condition(consumer.ConditionConfined)).To(HavePrefix("False NoNetworks"))

		w.Put(consumerOf("{spec: {networks: [198.51.100.0/24]}}"))
		g.Expect(condition(consumer.ConditionConfined)).To(HavePrefix("True"))
		g.Expect(testkit.Condition(w.Settled(), component.ConditionStalled)).
			To(HavePrefix("True OutsideNetworks: its keys are used from 192.0.2.7"))
	})

	t.Run("an outage of Ceph keeps the keys", func(t *testing.T) {
		w, g, _ := start(t)
		w.Settled()
		w.Model.SetDown(true)
		g.Expect(testkit.Condition(w.Settled(), component.ConditionReady)).To(HavePrefix("False CephFailed"))
		g.Expect(w.Read(w.Now().Name, &corev1.Secret{})).To(BeTrue())
	})

	t.Run("a measurement that fails holds up neither keys nor a purge", func(t *testing.T) {
		w, g, condition := start(t)
		w.Settled()
		w.Model.SetUnmeasurable(true)

		w.Merge("{spec: {keyGeneration: 1}}")
		held := w.Settled()
		secret := &corev1.Secret{}
		w.Read(held.Name, secret)
		g.Expect(string(secret.Data[share.NodeID])).To(HaveSuffix("-1-node"))
		g.Expect(testkit.Condition(held, component.ConditionReady)).To(HavePrefix("True"))

		t.Log("the earlier zero is withdrawn")
		g.Expect(testkit.Condition(held, share.ConditionMeasured)).To(HavePrefix("False MeasurementFailed"))
		g.Expect(held.Status.Used).To(BeNil())
		g.Expect(share.DescribeContents(held)).To(Equal("an unknown amount of data"))
		g.Expect(condition(consumer.ConditionWithinQuota)).To(HavePrefix("Unknown NotMeasured"))

		owner := &storage.StorageConsumer{}
		w.Read("shop", owner)
		g.Expect(owner.Status.Used).To(BeNil())

		w.Merge("{spec: {state: Revoked}}")
		w.Merge("{spec: {state: Purged}}")
		g.Expect(testkit.Condition(w.Settled(), share.ConditionAccessible)).To(HavePrefix("False NoData"))
	})

	t.Run("a measurement that fails lifts no quota", func(t *testing.T) {
		w, g, condition := start(t)
		w.Settled()
		w.Model.Fill(2 << 30)
		w.Settled()
		w.Model.SetUnmeasurable(true)

		g.Expect(condition(consumer.ConditionWithinQuota)).To(HavePrefix("False OverQuota: it uses 2Gi of 1Gi"))
	})

	t.Run("only a revoked share can be purged", func(t *testing.T) {
		w, g, _ := start(t)
		w.Settled()
		g.Expect(w.Edit(testkit.Merging[*storage.StorageShare]("{spec: {state: Purged}}"))).To(MatchError(ContainSubstring("revoke a share before")))
		w.Merge("{spec: {state: Revoked}}")
		w.Merge("{spec: {state: Purged}}")
		g.Expect(testkit.Condition(w.Settled(), share.ConditionAccessible)).To(HavePrefix("False NoData"))
	})
}
