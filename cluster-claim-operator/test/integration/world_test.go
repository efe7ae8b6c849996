package integration_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	policycontroller "github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/cluster-claim-operator/test/simulator"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// world is one of the kit's worlds, with all controllers and two users. Its own Client is an administrator.
type world struct {
	testkit.Trial[*claimPolicy, policycontroller.State, *model]
	*WithT
	t   *testing.T
	ctx context.Context

	// alice may do anything with claims and ClusterManagers in her namespace.
	alice client.Client
	// bob has the chart's role for approvers.
	bob client.Client
}

const ownerRole = `
metadata: {name: owner}
rules: [{apiGroups: [claim.tmax.io, cluster.tmax.io], resources: ['*'], verbs: ['*']}]
`

func newWorld(t *testing.T, objects ...client.Object) world {
	w := world{
		Trial: suiteOf[*claimPolicy, policycontroller.State]().NewTrial(t),
		WithT: NewWithT(t),
		t:     t,
		ctx:   t.Context(),
	}

	// The kit needs one resource of its own. A policy without rules changes nothing.
	w.Must(w.Create(policyOf("none", "{}"), withPrerequisites(objects...)...))
	w.Put(testkit.FromYAML[rbacv1.Role](ownerRole))

	w.alice = w.newUser("alice", "Role", "owner")
	w.bob = w.newUser("bob", "ClusterRole", releaseName()+"-approver")

	return w
}

// newRunningWorld returns a world with a ready cluster, and the claim that alice wrote and bob approved for it.
func newRunningWorld(t *testing.T, claimTexts ...string) (world, *clusterClaim) {
	w := newWorld(t)
	claim := claimOf(claimTexts...)

	w.ask(claim)
	w.approve(claim)
	w.Expect(w.manager().Status.Phase).To(Equal(clusterv1.PhaseReady), "%v", w.manager().Status.PendingSteps)

	return w, claim
}

func (w world) newUser(name, roleKind, role string) client.Client {
	w.Put(testkit.FromYAML[rbacv1.RoleBinding](fmt.Sprintf(
		"{metadata: {name: %s}, subjects: [{kind: User, name: %[1]s}], roleRef: {kind: %s, name: %s}}",
		name, roleKind, role)))

	api := client.NewNamespacedClient(w.As(name), w.Namespace)
	listClaims := func() error { return api.List(w.ctx, &claimv1.ClusterClaimList{}) }
	w.Eventually(listClaims, time.Minute).Should(Succeed())

	return api
}

// withoutWebhook acts as the operator, whose writes the webhook does not see. It shows what the API server would do if
// the webhook were not installed.
func (w world) withoutWebhook() client.Client {
	return client.NewNamespacedClient(w.As(operatorUser(), "system:masters"), w.Namespace)
}

// ask creates a claim as alice, and lets the world settle.
func (w world) ask(claim client.Object) {
	w.Must(w.alice.Create(w.ctx, claim))
	w.Must(w.Settle())
}

// decide only writes the phase. The controllers do not run.
func (w world) decide(user client.Client, claim client.Object, phase claimv1.Phase) error {
	return simulator.Decide(w.ctx, user, claim, phase)
}

// approve approves a claim as bob, and lets the world settle.
func (w world) approve(claim client.Object) {
	w.Must(w.decide(w.bob, claim, claimv1.Approved))
	w.Must(w.Settle())
}

// update changes the cluster through an update claim that alice writes and bob approves.
func (w world) update(spec string) {
	claim := updateOf("change-"+strings.ToLower(rand.Text()), spec)

	w.ask(claim)
	w.approve(claim)
}

// annotate sets one of the administrator's annotations on the ClusterManager, and lets the world settle.
func (w world) annotate(annotation string) {
	w.Must(w.patch(w.Client, w.manager(), settingAnnotation(annotation)))
	w.Must(w.Settle())
}

// patch sends a merge patch that is written in YAML.
func (w world) patch(user client.Client, object client.Object, text string) error {
	patch, err := yaml.YAMLToJSON([]byte(text))
	w.Must(err)

	return user.Patch(w.ctx, object, client.RawPatch(types.MergePatchType, patch))
}

// restartWith restarts the operator with a change to its configuration, and lets the world settle. The change replaces
// any earlier one.
func (w world) restartWith(change func(*config.Config)) {
	w.Model.configure = change
	w.Must(w.Restart())
	w.Must(w.Settle())
}

// settledPhase lets the world settle, reads the claim again, and returns "Phase: reason".
func (w world) settledPhase(claim client.Object) string {
	w.Must(w.Settle())
	w.Read(claim.GetName(), claim)

	status := seal.ClaimOf(claim).Status

	return fmt.Sprintf("%s: %s", status.Phase, status.Reason)
}

// manager returns the ClusterManager "shop". It is empty if there is none.
func (w world) manager() *clusterManager {
	found := &clusterManager{}
	w.Read("shop", found)

	return found
}

// condition returns one of the ClusterManager's, as "Status Reason: message".
func (w world) condition(conditionType string) string {
	return testkit.Condition(w.manager(), conditionType)
}

func (w world) expectReady() {
	w.t.Helper()

	status := w.manager().Status
	w.Expect(status.Ready).To(BeTrue(), "%v", status.PendingSteps)
}

// reread reads an object of any namespace again.
func (w world) reread(object client.Object) error {
	return w.Client.Get(w.ctx, client.ObjectKeyFromObject(object), object)
}

// object returns one of Cluster API's objects. It is empty if it does not exist.
func (w world) object(kind foreignkind.Kind, name string) *unstructured.Unstructured {
	found := kind.New()
	w.Read(name, found)

	return found
}

func (w world) controlPlane() *unstructured.Unstructured {
	return w.object(capi.ControlPlane, "shop-control-plane")
}

func (w world) machineDeployment() *unstructured.Unstructured {
	return w.object(capi.MachineDeployment, "shop-md-0")
}

// hostedNamespace returns the namespace of the hosted cluster "shop", and deletes it when the test ends.
func (w world) hostedNamespace() string {
	return w.hostedNamespaceOf(w.manager())
}

func (w world) hostedNamespaceOf(manager *clusterManager) string {
	name := hosted.NamespaceFor(provider.ClusterID(manager, seal.UnverifiedGrant(manager)))

	w.t.Cleanup(func() {
		_ = w.Client.Delete(context.WithoutCancel(w.ctx), namespaceNamed(name))
	})

	return name
}

// beRefusedWith matches an error whose message contains the text.
func beRefusedWith(text string) OmegaMatcher {
	return MatchError(ContainSubstring(text))
}
