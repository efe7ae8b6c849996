// Package claims_test runs cluster-claim-operator on kind, with real hosted clusters. Start with claims_test.go,
// where createSandbox creates the cluster that every spec works on.
package claims_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const operator = kind.Operator("cluster-claim-operator")

var api client.WithWatch

func TestClaims(t *testing.T) { kind.RunSuite(t, "claims", 6*time.Minute, time.Second) }

var _ = BeforeSuite(func() { api = kind.Connect() })

const updateClaimManifest = `
apiVersion: claim.tmax.io/v1alpha1
kind: ClusterUpdateClaim
metadata: {name: %s}
spec: {clusterName: sandbox, %s}
`

// sandboxCluster is the hosted cluster called sandbox, which alice has claimed and bob has approved.
type sandboxCluster struct {
	// alice owns the cluster, bob is an approver, and carol is another member of the team.
	alice, bob, carol kind.User
	// inside is alice inside the hosted cluster.
	inside kind.User

	// namespace is the team's, and holds the claims.
	namespace string
	// hostedNamespace holds the hosted cluster's control plane.
	hostedNamespace string
}

// awaitStatus waits until the ClusterManager's status reads "phase,version,running masters".
func (s sandboxCluster) awaitStatus(ctx context.Context, state string) {
	GinkgoHelper()

	Eventually(ctx, func() (string, error) {
		return s.alice.Try(ctx,
			"kubectl get clustermanager/sandbox -o jsonpath={.status.phase},{.status.version},{.status.masterRun}")
	}).Should(Equal(state))
}

// createSandbox takes a new team from a claim to a running hosted cluster. On the way it checks who may approve the
// claim and who may use the cluster.
func createSandbox(ctx context.Context) sandboxCluster {
	team := kind.NewTeam(ctx, api)
	sandbox := sandboxCluster{
		namespace: team.Namespace,
		alice:     team.User("alice"),
		bob:       team.User("bob"),
		carol:     team.User("carol"),
	}

	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			operator.Dump(ctx, team.Namespace, "clusterclaims,clusterupdateclaims,clustermanagers")
			GinkgoWriter.Println(kind.Try(ctx, "kubectl", "get", "pods", "--all-namespaces"))
		}
	})

	sandbox.alice.Run(ctx, "kubectl apply -f", operator.Example("claim.yaml"))
	sandbox.alice.Run(ctx, "kubectl wait clusterclaim/sandbox --for=jsonpath={.status.phase}=Awaiting")

	Expect(sandbox.alice.Try(ctx, "cluster-claim-operator approve sandbox")).Error().
		To(MatchError(ContainSubstring("somebody else has to approve")))
	Expect(sandbox.carol.Try(ctx, "cluster-claim-operator approve sandbox")).Error().
		To(MatchError(ContainSubstring("forbidden")))

	approval := sandbox.bob.Run(ctx, "cluster-claim-operator approve sandbox --reason", "for a test")
	Expect(approval).To(ContainSubstring("creates the Hosted cluster sandbox"))
	sandbox.awaitStatus(ctx, "Ready,v1.34.3,1")

	sandbox.hostedNamespace = sandbox.alice.HostedNamespace(ctx, "sandbox")
	sandbox.inside = sandbox.alice.ConnectByNodePort(ctx, "sandbox")

	Expect(sandbox.carol.Try(ctx, "cluster-claim-operator kubeconfig sandbox")).Error().
		To(MatchError(ContainSubstring("carol is not the owner")))
	Expect(sandbox.alice.Try(ctx, "kubectl get secrets -n", sandbox.hostedNamespace)).Error().
		To(MatchError(ContainSubstring("forbidden")))
	Expect(sandbox.inside.Run(ctx, "kubectl auth whoami -o jsonpath={.status.userInfo.username}")).To(Equal("alice"))

	sandbox.inside.Run(ctx, "kubectl create deployment web --image=example.invalid/web")

	By("seeing the controller manager make a pod, and the scheduler find no node for it")
	Eventually(ctx, func() (string, error) {
		return sandbox.inside.Try(ctx, "kubectl get pods -o jsonpath={..conditions[0].reason}")
	}).Should(Equal("Unschedulable"))

	return sandbox
}

// claimUpdate has alice create a ClusterUpdateClaim with those fields in its spec, and has bob approve it.
func (s sandboxCluster) claimUpdate(ctx context.Context, name, fields string) {
	GinkgoHelper()

	manifest := writeTempFile(fmt.Sprintf(updateClaimManifest, name, fields))
	s.alice.Run(ctx, "kubectl apply -f", manifest)
	s.bob.Run(ctx, "cluster-claim-operator approve", name)
}

// writeTempFile writes text to a temporary file, and returns its path.
func writeTempFile(text string) string {
	GinkgoHelper()

	path := filepath.Join(GinkgoT().TempDir(), "manifest.yaml")
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())

	return path
}

// adminKubectl runs kubectl as the administrator, in the team's namespace. The command is split at spaces.
func (s sandboxCluster) adminKubectl(ctx context.Context, command string) {
	GinkgoHelper()

	kind.Kubectl(ctx, s.namespace, strings.Fields(command)...)
}

// conditionReason returns a function that reads the reason of one of the ClusterManager's conditions.
func (s sandboxCluster) conditionReason(condition string) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		return s.alice.Try(ctx, "kubectl get clustermanager/sandbox -o",
			fmt.Sprintf(`jsonpath={.status.conditions[?(@.type==%q)].reason}`, condition))
	}
}

// deleteCluster deletes the cluster, and checks that its namespace and volumes are gone and that its claim remains.
func (s sandboxCluster) deleteCluster(ctx context.Context) {
	s.alice.Run(ctx, "kubectl delete clustermanager/sandbox --timeout=4m")
	s.alice.Run(ctx, "kubectl wait clusterclaim/sandbox", "--for=jsonpath={.status.phase}=Cluster Deleted")

	Expect(kind.Run(ctx, "kubectl", "get", "namespace", s.hostedNamespace, "--ignore-not-found")).To(BeEmpty())
	Eventually(ctx, func() string { return kind.Run(ctx, "kubectl", "get", "persistentvolumes") }).
		ShouldNot(ContainSubstring(s.hostedNamespace))

	Expect(s.alice.Run(ctx, "kubectl get clusterclaim/sandbox -o jsonpath={.status.decision.by}")).To(Equal("bob"))
}

var _ = Describe("A hosted cluster", func() {
	It("is scaled and upgraded by update claims", Serial, func(ctx SpecContext) {
		sandbox := createSandbox(ctx)

		sandbox.alice.Run(ctx, "kubectl apply -f", operator.Example("update.yaml"))
		sandbox.bob.Run(ctx, "cluster-claim-operator approve sandbox-to-3")
		sandbox.awaitStatus(ctx, "Ready,v1.34.3,3")

		readyMembers := kind.Kubectl(ctx, sandbox.hostedNamespace,
			"get", "etcd/etcd", "-o", "jsonpath={.status.readyReplicas}")
		Expect(readyMembers).To(Equal("3"))

		By("calling off a version that has no image")
		sandbox.claimUpdate(ctx, "missing", "updatedVersion: v1.34.55")

		Eventually(ctx, func() string {
			return kind.Kubectl(ctx, sandbox.hostedNamespace, "get", "pods", "-o", "jsonpath={..image}")
		}).Should(ContainSubstring("kube-apiserver:v1.34.55"))

		sandbox.claimUpdate(ctx, "back", "updatedVersion: v1.34.3")
		sandbox.alice.Run(ctx, "kubectl wait clusterupdateclaim/back --for=condition=Ready --timeout=4m")

		sandbox.claimUpdate(ctx, "newer", "updatedVersion: v1.34.4, updatedMasterNum: 1")
		sandbox.awaitStatus(ctx, "Ready,v1.34.4,1")
		Eventually(ctx, func() (string, error) { return sandbox.inside.Try(ctx, "kubectl get deployments -o name") }).
			Should(Equal("deployment.apps/web"))

		sandbox.deleteCluster(ctx)
	})
})
