package integration_test

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestRequesterAndApproverAreTheAuthenticatedUsersAndDiffer(t *testing.T) {
	w := newWorld(t)

	claim := claimOf()
	claim.Annotations = map[string]string{"creator": "carol", seal.RequestAnnotation: "{}", seal.GrantAnnotation: "{}"}

	w.ask(claim)
	w.Must(w.patch(w.alice, claim, "{metadata: {annotations: {creator: carol}}}"))

	w.Expect(w.settledPhase(claim)).To(Equal("Awaiting: Waiting for admin approval"))
	w.Expect(claim.Annotations).To(HaveKeyWithValue("creator", "alice"))
	w.Expect(w.decide(w.alice, claim, claimv1.Approved)).To(beRefusedWith("somebody else has to approve"))

	claim.Status.Phase = claimv1.Approved
	claim.Status.Decision = &claimv1.Decision{Phase: claimv1.Approved, By: "carol", Time: metav1.Now()}
	w.Must(w.bob.Status().Update(w.ctx, claim))

	w.Expect(w.settledPhase(claim)).To(Equal("Approved: approved by bob"))

	manager := w.manager()
	w.Expect(manager.Annotations).To(HaveKeyWithValue("owner", "alice"))
	w.Expect(manager.Annotations).To(HaveKeyWithValue(seal.GrantAnnotation, ContainSubstring(`"approver":"bob"`)))
	w.Expect(manager.Labels).To(HaveKeyWithValue(clusterv1.TypeLabel, "created"))
	w.Expect(manager.Labels).To(HaveKeyWithValue(clusterv1.ClaimLabel, claim.Name))

	w.Expect(manager.AWS).To(Equal(clusterv1.AWS{
		Region:         "ap-northeast-2",
		MasterType:     "t3.medium",
		WorkerType:     "t3.medium",
		MasterDiskSize: 20,
		WorkerDiskSize: 20,
	}))
}

func TestAnEditVoidsAnApprovalAndItsEditorCannotApprove(t *testing.T) {
	w := newWorld(t)
	claim := claimOf()
	w.ask(claim)
	w.Must(w.decide(w.bob, claim, claimv1.Approved))

	carol := w.newUser("carol", "Role", "owner")
	beforeEdit := claim.DeepCopy()
	w.Must(w.patch(carol, claim, "{spec: {workerNum: 50}}"))

	w.Expect(w.bob.Status().Update(w.ctx, beforeEdit)).
		To(MatchError(apierrors.IsConflict, "IsConflict"), "an approval of what the claim was before")
	w.Expect(w.settledPhase(claim)).To(HavePrefix("Awaiting"))
	w.Expect(w.manager().Name).To(BeEmpty())
	w.Expect(w.decide(carol, claim, claimv1.Approved)).To(beRefusedWith("carol has written this claim"))

	w.Must(w.decide(w.bob, claim, claimv1.Rejected))
	w.Expect(w.settledPhase(claim)).To(Equal("Rejected: rejected by bob"))

	w.approve(claim)
	w.Expect(w.patch(w.alice, claim, "{spec: {workerNum: 51}}")).To(beRefusedWith("cannot change"))
	w.Expect(w.decide(w.bob, claim, claimv1.Rejected)).To(beRefusedWith("its decision stands"))
}

func TestWritingAClusterManagerDoesNotBypassApproval(t *testing.T) {
	w, claim := newRunningWorld(t)
	needsAdministrator := beRefusedWith("verb override")

	w.Expect(w.alice.Create(w.ctx, managerOf("{metadata: {name: other}}"))).To(needsAdministrator)

	for _, patch := range []string{
		"{spec: {workerNum: 9}}",
		"{awsSpec: {workerType: p5.48xlarge}}",
		"{metadata: {finalizers: null}}",
		settingAnnotation(clusterv1.OrphanAnnotation),
		settingAnnotation(clusterv1.RevokeAnnotation),
		settingAnnotation(clusterv1.UpdateSettingsAnnotation),
		settingAnnotation(clusterv1.AcceptLossAnnotation),
	} {
		w.Expect(w.patch(w.alice, w.manager(), patch)).To(needsAdministrator, patch)
	}

	w.Must(w.patch(w.alice, w.manager(), "{metadata: {annotations: {owner: carol}}}"))
	w.Expect(w.manager().Annotations).To(HaveKeyWithValue("owner", "alice"))

	w.Expect(w.patch(w.Client, w.manager(), "{spec: {workerNum: 9}}")).To(beRefusedWith("nobody has approved"))
	w.Expect(w.alice.Delete(w.ctx, claim)).To(beRefusedWith("record of an approval"))

	saved := w.manager()
	w.Must(w.alice.Delete(w.ctx, saved))
	w.Expect(w.settledPhase(claim)).To(Equal("Cluster Deleted: cluster is deleted"))

	saved.ResourceVersion = ""
	w.Expect(w.alice.Create(w.ctx, saved)).To(needsAdministrator)

	w.Must(w.decide(w.bob, claim, claimv1.ClusterDeleted))
	w.Expect(w.decide(w.bob, claim, claimv1.Approved)).To(beRefusedWith("its decision stands"))
}

func TestWithoutAdmissionNoApprovalCounts(t *testing.T) {
	w := newWorld(t)
	withoutWebhook := w.withoutWebhook()

	sealed := claimOf()
	w.ask(sealed)

	unsealed := claimOf("{metadata: {name: unsealed, annotations: {creator: alice}}}")
	w.Must(withoutWebhook.Create(w.ctx, unsealed))

	for _, claim := range []*clusterClaim{sealed, unsealed} {
		w.Must(w.decide(withoutWebhook, claim, claimv1.Approved))
		w.Expect(w.settledPhase(claim)).To(ContainSubstring("admission webhooks"))
	}

	w.Expect(w.manager().Name).To(BeEmpty())

	w.Must(withoutWebhook.Create(w.ctx, managerOf()))
	w.Must(w.Settle())
	w.Expect(w.condition(component.ConditionStalled)).To(HavePrefix("True NotApproved"))
}

func TestARestoreWithoutStatusKeepsTheCluster(t *testing.T) {
	w, claim := newRunningWorld(t)
	w.Read(claim.Name, claim)
	clusterUID := w.object(capi.Cluster, "shop").GetUID()

	backup := []client.Object{claim, w.manager()}
	for _, object := range backup {
		w.Must(w.patch(w.Client, object, "{metadata: {finalizers: null}}"))
		w.Must(w.Client.Delete(w.ctx, object))
	}

	for _, object := range backup {
		object.SetResourceVersion("")
		w.Must(w.Client.Create(w.ctx, object))
		w.Must(w.Settle())
	}

	w.Expect(w.settledPhase(claim)).To(Equal("Approved: approved by bob"))
	w.expectReady()
	w.Expect(w.object(capi.Cluster, "shop").GetUID()).To(Equal(clusterUID))
}

func TestAClaimThatLostItsRecordInACrashDoesNotCreateItsClusterAgain(t *testing.T) {
	w, claim := newRunningWorld(t)

	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Must(w.patch(w.As(operatorUser()), claim, "{metadata: {annotations: {"+seal.GrantAnnotation+": null}}}"))

	w.Expect(w.settledPhase(claim)).To(HavePrefix("Cluster Deleted"))
	w.Expect(w.manager().Name).To(BeEmpty())
}

func TestATakenNameIsRefusedInANamespaceAndInARegion(t *testing.T) {
	w, _ := newRunningWorld(t)

	second := claimOf("{metadata: {name: second}}")
	w.ask(second)

	w.Expect(w.settledPhase(second)).To(HavePrefix("Error: spec.clusterName"))
	w.Expect(w.decide(w.bob, second, claimv1.Approved)).To(beRefusedWith("spec.clusterName: is taken"))

	elsewhere := claimOf("{metadata: {namespace: capv-system}}")
	w.Put(autoApprovalPolicy(), elsewhere)
	w.Must(w.Settle())
	w.Must(w.reread(elsewhere))

	w.Expect(testkit.Condition(elsewhere, component.ConditionStalled)).
		To(HavePrefix("True NameTaken: another cluster has the name shop in ap-northeast-2"))
}

func TestAPolicyHoldsOnlyInItsNamespacesAndARefusalWins(t *testing.T) {
	others := policyOf("others",
		"{namespaceSelector: {matchLabels: {tier: other}}, autoApprove: {}, allow: {providers: [Hosted]}}")
	ours := policyOf("ours",
		"{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: team}}, allow: {regions: [eu-west-1]}}")

	w := newWorld(t, others, ours)
	w.Model.configure = func(c *config.Config) { c.AutoAdmit = true }
	w.Must(w.Restart())

	claim := claimOf()
	w.ask(claim)

	w.Expect(w.settledPhase(claim)).
		To(Equal("Rejected: policy ours refuses spec.providerAwsSpec.region: must be one of eu-west-1"))
	w.Expect(w.decide(w.bob, claim, claimv1.Approved)).To(beRefusedWith("policy ours refuses"))

	w.Must(w.patch(w.alice, claim, "{spec: {providerAwsSpec: {region: eu-west-1}}}"))
	w.Expect(w.settledPhase(claim)).To(Equal("Approved: approved by --auto-admit"))
}

func TestBadInputIsRefusedWithItsField(t *testing.T) {
	w, _ := newRunningWorld(t)

	vSphere := func(setting string) string { return "{spec: {providerVsphereSpec: {" + setting + "}}}" }

	for _, test := range []struct{ text, field string }{
		{text: "{spec: {masterNum: 2}}", field: "spec.masterNum"},
		{text: "{spec: {version: '1.33'}}", field: "spec.version"},
		{text: "{spec: {clusterName: " + strings.Repeat("a", 48) + "}}", field: "spec.clusterName"},
		{text: "{spec: {provider: Hosted}}", field: "spec.workerNum"},
		{text: vSphere("podCidr: 10.0.0.0/33"), field: "podCidr"},
		{text: vSphere("podCidr: 10.0.0.1/16"), field: "podCidr"},
		{text: vSphere("vcenterThumbprint: abc"), field: "vcenterThumbprint"},
		{text: vSphere("vcenterThumbprint: ''"), field: "vcenterThumbprint"},
		{text: vSphere("vcenterIp: mine.test"), field: "vcenterIp"},
	} {
		claim := claimOf("{metadata: {name: bad}, spec: {clusterName: other}}", onVSphere, test.text)

		w.Expect(w.alice.Create(w.ctx, claim)).To(beRefusedWith(test.field+": "), test.text)
	}

	for _, test := range []struct{ spec, refusal string }{
		{spec: "{updatedMasterNum: 4}", refusal: "spec.updatedMasterNum"},
		{spec: "{updatedVersion: v1.35.0}", refusal: "spec.updatedVersion: skips"},
		{spec: "{updatedVersion: v1.32.9}", refusal: "downgraded"},
	} {
		w.Expect(w.alice.Create(w.ctx, updateOf("bad", test.spec))).To(beRefusedWith(test.refusal))
	}

	// An unsupported version is admitted, since another release of the operator may support it.
	old := claimOf("{metadata: {name: old}, spec: {clusterName: old, version: v1.19.6}}")
	w.ask(old)
	w.Expect(w.settledPhase(old)).To(HavePrefix("Error: spec.version: v1.19.6 is unsupported"))
}

func TestAClaimIsReadyOnlyOnceItsClusterIs(t *testing.T) {
	w := newWorld(t)

	for _, claim := range []component.Resource{claimOf(), updateOf("grow", "{updatedWorkerNum: 2}")} {
		w.Model.Stuck.Store(true)
		w.ask(claim)
		w.approve(claim)
		w.Read(claim.GetName(), claim)
		w.Expect(testkit.Condition(claim, component.ConditionReady)).To(HavePrefix("False ClusterNotReady"))

		w.Model.Stuck.Store(false)
		w.Must(w.Settle())
		w.Read(claim.GetName(), claim)
		w.Expect(testkit.Condition(claim, component.ConditionReady)).To(HavePrefix("True"))
	}
}

func TestAClaimStallsWhenItsClusterDoesAndNoSooner(t *testing.T) {
	w := newWorld(t)
	claim := claimOf()

	stalledAfter := func(pause time.Duration) string {
		w.Wait(pause)
		w.Must(w.Settle())
		w.Read(claim.Name, claim)

		return testkit.Condition(claim, component.ConditionStalled)
	}

	w.Model.Stuck.Store(true)
	w.ask(claim)
	w.approve(claim)

	w.Expect(stalledAfter(20*time.Minute)).To(HavePrefix("False"), "machines may take this long")
	w.Expect(stalledAfter(20 * time.Minute)).To(And(
		HavePrefix("True ClusterNotReady"),
		ContainSubstring("Cluster shop is not available"),
	))

	w.Model.Stuck.Store(false)
	w.Expect(stalledAfter(0)).To(HavePrefix("False"))
}
