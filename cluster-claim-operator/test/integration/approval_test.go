package integration_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// world has alice, who may do anything with claims and managers in her namespace, and bob, who approves.
type world struct {
	testkit.Trial[*claimPolicy, policy.State, *model]
	*WithT
	ctx        context.Context
	alice, bob client.Client
}

func newWorld(t *testing.T, objects ...client.Object) world {
	w := world{Trial: suiteOf[*claimPolicy, policy.State]().NewTrial(t), WithT: NewWithT(t), ctx: t.Context()}
	w.Must(w.Create(policyOf("none", "{}"), given(objects...)...))
	w.Put(testkit.FromYAML[rbacv1.Role](
		"{metadata: {name: owner}, rules: [{apiGroups: [claim.tmax.io, cluster.tmax.io], resources: ['*'], " +
			"verbs: ['*']}]}"))
	w.alice, w.bob = w.user("alice", "Role", "owner"), w.user("bob", "ClusterRole", release.Namespace+"-"+config.Operator+"-approver")

	return w
}

func (w world) user(name, kind, role string) client.Client {
	w.Put(testkit.FromYAML[rbacv1.RoleBinding](fmt.Sprintf(
		"{metadata: {name: %s}, subjects: [{kind: User, name: %[1]s}], roleRef: {kind: %s, name: %s}}",
		name, kind, role)))
	api := client.NewNamespacedClient(w.As(name), w.Namespace)
	w.Eventually(func() error { return api.List(w.ctx, &claimv1.ClusterClaimList{}) }, time.Minute).Should(Succeed())

	return api
}

func (w world) ask(object client.Object) {
	w.Must(w.alice.Create(w.ctx, object))
	w.Must(w.Settle())
}

func (w world) approve(object client.Object) {
	w.Must(decide(w.ctx, w.bob, object, claimv1.Approved))
	w.Must(w.Settle())
}

// standing is "Phase: reason".
func (w world) standing(object client.Object) string {
	w.Must(w.Settle())
	w.Read(object.GetName(), object)

	return fmt.Sprintf("%s: %s", seal.ClaimOf(object).Status.Phase, seal.ClaimOf(object).Status.Reason)
}

// manager is empty if there is none.
func (w world) manager() *clusterManager {
	found := &clusterManager{}
	w.Read("shop", found)

	return found
}

func (w world) patch(api client.Client, object client.Object, text string) error {
	patch, err := yaml.YAMLToJSON([]byte(text))
	w.Must(err)

	return api.Patch(w.ctx, object, client.RawPatch(types.MergePatchType, patch))
}

// running has a cluster that alice has asked for, and bob approved.
func running(t *testing.T, texts ...string) (world, *claim) {
	w := newWorld(t)
	wish := claimOf(texts...)
	w.ask(wish)
	w.approve(wish)
	w.Expect(w.manager().Status.Phase).To(Equal(clusterv1.PhaseReady), "%v", w.manager().Status.PendingSteps)

	return w, wish
}

func TestRequesterAndApproverAreTheAuthenticatedUsersAndDiffer(t *testing.T) {
	w := newWorld(t)
	wish := claimOf("{metadata: {annotations: {creator: carol, " + seal.RequestAnnotation + ": '{}', " + seal.GrantAnnotation + ": '{}'}}}")
	w.ask(wish)
	w.Must(w.patch(w.alice, wish, "{metadata: {annotations: {creator: carol}}}"))
	w.Expect(w.standing(wish)).To(Equal("Awaiting: Waiting for admin approval"))
	w.Expect(wish.Annotations).To(HaveKeyWithValue("creator", "alice"))
	w.Expect(decide(w.ctx, w.alice, wish, claimv1.Approved)).To(MatchError(ContainSubstring("somebody else has to approve")))

	wish.Status.Phase = claimv1.Approved
	wish.Status.Decision = &claimv1.Decision{Phase: claimv1.Approved, By: "carol", Time: metav1.Now()}
	w.Must(w.bob.Status().Update(w.ctx, wish))
	w.Expect(w.standing(wish)).To(Equal("Approved: approved by bob"))
	m := w.manager()
	w.Expect(m.Annotations).To(And(HaveKeyWithValue("owner", "alice"), HaveKeyWithValue(seal.GrantAnnotation, ContainSubstring(`"approver":"bob"`))))
	w.Expect(m.Labels).To(And(HaveKeyWithValue(clusterv1.TypeLabel, "created"), HaveKeyWithValue(clusterv1.ClaimLabel, "wish")))

	w.Expect(m.AWS).To(Equal(clusterv1.AWS{
		Region:         "ap-northeast-2",
		MasterType:     "t3.medium",
		WorkerType:     "t3.medium",
		MasterDiskSize: 20,
		WorkerDiskSize: 20,
	}))
}

func TestAnEditVoidsAnApprovalAndItsEditorCannotApprove(t *testing.T) {
	w := newWorld(t)
	wish := claimOf()
	w.ask(wish)
	w.Must(decide(w.ctx, w.bob, wish, claimv1.Approved))
	carol := w.user("carol", "Role", "owner")
	seen := wish.DeepCopy()
	w.Must(w.patch(carol, wish, "{spec: {workerNum: 50}}"))
	w.Expect(w.bob.Status().Update(w.ctx, seen)).To(MatchError(apierrors.IsConflict, "IsConflict"), "an approval of what it was before")
	w.Expect(w.standing(wish)).To(HavePrefix("Awaiting"))
	w.Expect(w.manager().Name).To(BeEmpty())
	w.Expect(decide(w.ctx, carol, wish, claimv1.Approved)).To(MatchError(ContainSubstring("carol has written this claim")))

	w.Must(decide(w.ctx, w.bob, wish, claimv1.Rejected))
	w.Expect(w.standing(wish)).To(Equal("Rejected: rejected by bob"))
	w.approve(wish)
	w.Expect(w.patch(w.alice, wish, "{spec: {workerNum: 51}}")).To(MatchError(ContainSubstring("cannot change")))
	w.Expect(decide(w.ctx, w.bob, wish, claimv1.Rejected)).To(MatchError(ContainSubstring("its decision stands")))
}

func TestAManagerIsNoWayRound(t *testing.T) {
	w, wish := running(t)
	refused := MatchError(ContainSubstring("verb override"))
	w.Expect(w.alice.Create(w.ctx, managerOf("{metadata: {name: other}}"))).To(refused)

	for _, text := range []string{"{spec: {workerNum: 9}}", "{awsSpec: {workerType: p5.48xlarge}}", "{metadata: {finalizers: null}}"} {
		w.Expect(w.patch(w.alice, w.manager(), text)).To(refused, text)
	}

	for _, order := range []string{clusterv1.OrphanAnnotation, clusterv1.RevokeAnnotation, clusterv1.UpdateSettingsAnnotation, clusterv1.AcceptLossAnnotation} {
		w.Expect(w.patch(w.alice, w.manager(), "{metadata: {annotations: {"+order+": 'true'}}}")).To(refused, order)
	}

	w.Must(w.patch(w.alice, w.manager(), "{metadata: {annotations: {owner: carol}}}"))
	w.Expect(w.manager().Annotations).To(HaveKeyWithValue("owner", "alice"))
	w.Expect(w.patch(w.Client, w.manager(), "{spec: {workerNum: 9}}")).To(MatchError(ContainSubstring("nobody has approved")))
	w.Expect(w.alice.Delete(w.ctx, wish)).To(MatchError(ContainSubstring("record of an approval")))

	saved := w.manager()
	w.Must(w.alice.Delete(w.ctx, saved))
	w.Expect(w.standing(wish)).To(Equal("Cluster Deleted: cluster is deleted"))
	saved.ResourceVersion = ""
	w.Expect(w.alice.Create(w.ctx, saved)).To(refused)
	w.Must(decide(w.ctx, w.bob, wish, claimv1.ClusterDeleted))
	w.Expect(decide(w.ctx, w.bob, wish, claimv1.Approved)).To(MatchError(ContainSubstring("its decision stands")))
}

func TestWithoutAdmissionNoApprovalCounts(t *testing.T) {
	w := newWorld(t)
	seen := claimOf()
	w.ask(seen)

	// Admission lets the operator's own account past, so that is what the API server is without it.
	past := client.NewNamespacedClient(w.As("system:serviceaccount:"+release.Namespace+":"+release.Namespace+"-"+config.Operator, "system:masters"), w.Namespace)
	unseen := claimOf("{metadata: {name: unseen, annotations: {creator: alice}}}")
	w.Must(past.Create(w.ctx, unseen))

	for _, wish := range []*claim{seen, unseen} {
		w.Must(decide(w.ctx, past, wish, claimv1.Approved))
		w.Expect(w.standing(wish)).To(ContainSubstring("admission webhooks"))
	}

	w.Expect(w.manager().Name).To(BeEmpty())
	w.Must(past.Create(w.ctx, managerOf()))
	w.Must(w.Settle())
	w.Expect(testkit.Condition(w.manager(), component.ConditionStalled)).To(HavePrefix("True NotApproved"))
}

func TestARestoreWithoutStatusKeepsTheCluster(t *testing.T) {
	w, wish := running(t)
	w.Read("wish", wish)
	before := w.part(capi.Cluster, "shop").GetUID()

	saved := []client.Object{wish, w.manager()}
	for _, object := range saved {
		w.Must(w.patch(w.Client, object, "{metadata: {finalizers: null}}"))
		w.Must(w.Client.Delete(w.ctx, object))
	}

	for _, object := range saved {
		object.SetResourceVersion("")
		w.Must(w.Client.Create(w.ctx, object))
		w.Must(w.Settle())
	}

	w.Expect(w.standing(wish)).To(Equal("Approved: approved by bob"))
	w.Expect(w.manager().Status.Ready).To(BeTrue())
	w.Expect(w.part(capi.Cluster, "shop").GetUID()).To(Equal(before))
}

func TestAClaimThatLostItsRecordInACrashDoesNotComeBackToLife(t *testing.T) {
	w, wish := running(t)
	operator := w.As("system:serviceaccount:" + release.Namespace + ":" + release.Namespace + "-" + config.Operator)
	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Must(w.patch(operator, wish, "{metadata: {annotations: {"+seal.GrantAnnotation+": null}}}"))
	w.Expect(w.standing(wish)).To(HavePrefix("Cluster Deleted"))
	w.Expect(w.manager().Name).To(BeEmpty())
}

func TestATakenNameIsRefusedInANamespaceAndInARegion(t *testing.T) {
	w, _ := running(t)
	second := claimOf("{metadata: {name: second}}")
	w.ask(second)
	w.Expect(w.standing(second)).To(HavePrefix("Error: spec.clusterName"))
	w.Expect(decide(w.ctx, w.bob, second, claimv1.Approved)).To(MatchError(ContainSubstring("spec.clusterName: is taken")))

	elsewhere := claimOf("{metadata: {namespace: capv-system}}")
	w.Put(atOnce(), elsewhere)
	w.Must(w.Settle())
	w.Must(w.Client.Get(w.ctx, client.ObjectKeyFromObject(elsewhere), elsewhere))
	w.Expect(testkit.Condition(elsewhere, component.ConditionStalled)).To(HavePrefix(
		"True NameTaken: another cluster has the name shop in ap-northeast-2"))
}

func TestAPolicyHoldsOnlyInItsNamespacesAndARefusalWins(t *testing.T) {
	const here = "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: team}}"
	w := newWorld(t, policyOf("others",
		"{namespaceSelector: {matchLabels: {tier: other}}, autoApprove: {}, allow: {providers: [Hosted]}}"), policyOf("ours", "{"+here+", allow: {regions: [eu-west-1]}}"))
	w.Model.configure = func(c *config.Config) { c.AutoAdmit = true }
	w.Must(w.Restart())
	wish := claimOf()
	w.ask(wish)
	w.Expect(w.standing(wish)).To(Equal(
		"Rejected: policy ours refuses spec.providerAwsSpec.region: must be one of eu-west-1"))
	w.Expect(decide(w.ctx, w.bob, wish, claimv1.Approved)).To(MatchError(ContainSubstring("policy ours refuses")))
	w.Must(w.patch(w.alice, wish, "{spec: {providerAwsSpec: {region: eu-west-1}}}"))
	w.Expect(w.standing(wish)).To(Equal("Approved: approved by --auto-admit"))
}

func TestBadInputIsRefusedWithItsField(t *testing.T) {
	w, _ := running(t)
	on := func(field string) string { return "{spec: {providerVsphereSpec: {" + field + "}}}" }
	for text, field := range map[string]string{
		"{spec: {masterNum: 2}}":                                 "spec.masterNum",
		"{spec: {version: '1.33'}}":                              "spec.version",
		"{spec: {clusterName: " + strings.Repeat("a", 48) + "}}": "spec.clusterName",
		"{spec: {provider: Hosted}}":                             "spec.workerNum",
		on("podCidr: 10.0.0.0/33"):                               "podCidr",
		on("podCidr: 10.0.0.1/16"):                               "podCidr",
		on("vcenterThumbprint: abc"):                             "vcenterThumbprint",
		on("vcenterThumbprint: ''"):                              "vcenterThumbprint",
		on("vcenterIp: mine.test"):                               "vcenterIp",
	} {
		w.Expect(w.alice.Create(w.ctx, claimOf(
			"{metadata: {name: bad}, spec: {clusterName: other}}",
			"spec: "+onVSphere, text))).To(MatchError(ContainSubstring(field+": ")), text)
	}

	for asked, words := range map[string]string{
		"{updatedMasterNum: 4}":     "spec.updatedMasterNum",
		"{updatedVersion: v1.35.0}": "spec.updatedVersion: skips",
		"{updatedVersion: v1.32.9}": "downgraded",
	} {
		w.Expect(w.alice.Create(w.ctx, updateOf("bad", asked))).To(MatchError(ContainSubstring(words)))
	}

	old := claimOf("{metadata: {name: old}, spec: {clusterName: old, version: v1.19.6}}")
	w.ask(old)
	w.Expect(w.standing(old)).To(HavePrefix("Error: spec.version: v1.19.6 is unsupported"))
}
