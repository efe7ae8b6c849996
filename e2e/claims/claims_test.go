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

// story is a hosted cluster that alice has asked for and bob has approved.
type story struct {
	alice, bob, carol, inside kind.User
	namespace, home           string
}

func (s story) becomes(ctx context.Context, state string) {
	GinkgoHelper()

	Eventually(ctx, func() (string, error) {
		return s.alice.Try(ctx,
			"kubectl get clustermanager/sandbox -o jsonpath={.status.phase},{.status.version},{.status.masterRun}")
	}).Should(Equal(state))
}

func begin(ctx context.Context) story {
	team := kind.NewTeam(ctx, api)
	s := story{namespace: team.Namespace, alice: team.User("alice"), bob: team.User("bob"), carol: team.User("carol")}

	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			operator.Dump(ctx, team.Namespace, "clusterclaims,clusterupdateclaims,clustermanagers")
			GinkgoWriter.Println(kind.Try(ctx, "kubectl", "get", "pods", "--all-namespaces"))
		}
	})

	s.alice.Run(ctx, "kubectl apply -f", operator.Example("claim.yaml"))
	s.alice.Run(ctx, "kubectl wait clusterclaim/sandbox --for=jsonpath={.status.phase}=Awaiting")
	Expect(s.alice.Try(ctx, "cluster-claim-operator approve sandbox")).Error().
		To(MatchError(ContainSubstring("somebody else has to approve")))
	Expect(s.carol.Try(ctx, "cluster-claim-operator approve sandbox")).Error().
		To(MatchError(ContainSubstring("forbidden")))
	Expect(s.bob.Run(ctx,
		"cluster-claim-operator approve sandbox --reason",
		"for a test")).To(ContainSubstring("creates the Hosted cluster sandbox"))
	s.becomes(ctx, "Ready,v1.34.3,1")

	s.home = s.alice.Home(ctx, "sandbox")
	s.inside = s.alice.Enter(ctx, "sandbox")
	Expect(s.carol.Try(ctx, "cluster-claim-operator kubeconfig sandbox")).Error().
		To(MatchError(ContainSubstring("carol is not the owner")))
	Expect(s.alice.Try(ctx, "kubectl get secrets -n", s.home)).Error().To(MatchError(ContainSubstring("forbidden")))
	Expect(s.inside.Run(ctx, "kubectl auth whoami -o jsonpath={.status.userInfo.username}")).To(Equal("alice"))
	s.inside.Run(ctx, "kubectl create deployment web --image=example.invalid/web")
	By("seeing the controller manager make a pod, and the scheduler find no node for it")
	Eventually(ctx, func() (string, error) {
		return s.inside.Try(ctx, "kubectl get pods -o jsonpath={..conditions[0].reason}")
	}).Should(Equal("Unschedulable"))

	return s
}

// update is asked for by alice, and approved by bob.
func (s story) update(ctx context.Context, name, fields string) {
	GinkgoHelper()

	const claim = "---\n{apiVersion: claim.tmax.io/v1alpha1, kind: ClusterUpdateClaim, metadata: {name: %s}, spec: {clusterName: sandbox, %s}}"
	s.alice.Run(ctx, "kubectl apply -f", fileWith(fmt.Sprintf(claim, name, fields)))
	s.bob.Run(ctx, "cluster-claim-operator approve", name)
}

func fileWith(text string) string {
	GinkgoHelper()

	path := filepath.Join(GinkgoT().TempDir(), "manifest.yaml")
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())

	return path
}

// admin runs kubectl in the team's namespace. The command is split at spaces.
func (s story) admin(ctx context.Context, command string) {
	GinkgoHelper()

	kind.Run(ctx, "kubectl", append([]string{"-n", s.namespace}, strings.Fields(command)...)...)
}

// reason is that of one of the manager's conditions.
func (s story) reason(condition string) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		return s.alice.Try(ctx, "kubectl get clustermanager/sandbox -o",
			fmt.Sprintf(`jsonpath={.status.conditions[?(@.type==%q)].reason}`, condition))
	}
}

func (s story) end(ctx context.Context) {
	s.alice.Run(ctx, "kubectl delete clustermanager/sandbox --timeout=4m")
	s.alice.Run(ctx, "kubectl wait clusterclaim/sandbox", "--for=jsonpath={.status.phase}=Cluster Deleted")
	Expect(kind.Run(ctx, "kubectl", "get", "namespace", s.home, "--ignore-not-found")).To(BeEmpty())
	Eventually(ctx, func() string { return kind.Run(ctx, "kubectl", "get", "persistentvolumes") }).
		ShouldNot(ContainSubstring(s.home))
	Expect(s.alice.Run(ctx, "kubectl get clusterclaim/sandbox -o jsonpath={.status.decision.by}")).To(Equal("bob"))
}

var _ = Describe("A hosted cluster", func() {
	It("is scaled and upgraded by update claims", Serial, func(ctx SpecContext) {
		s := begin(ctx)
		s.alice.Run(ctx, "kubectl apply -f", operator.Example("update.yaml"))
		s.bob.Run(ctx, "cluster-claim-operator approve sandbox-to-3")
		s.becomes(ctx, "Ready,v1.34.3,3")
		Expect(kind.Run(ctx, "kubectl", "-n", s.home, "get", "etcd/etcd", "-o", "jsonpath={.status.readyReplicas}")).
			To(Equal("3"))

		By("calling off a version that has no image")
		s.update(ctx, "missing", "updatedVersion: v1.34.55")

		Eventually(ctx, func() string {
			return kind.Run(ctx, "kubectl", "-n", s.home, "get", "pods", "-o", "jsonpath={..image}")
		}).
			Should(ContainSubstring("kube-apiserver:v1.34.55"))

		s.update(ctx, "back", "updatedVersion: v1.34.3")
		s.alice.Run(ctx, "kubectl wait clusterupdateclaim/back --for=condition=Ready --timeout=4m")

		s.update(ctx, "newer", "updatedVersion: v1.34.4, updatedMasterNum: 1")
		s.becomes(ctx, "Ready,v1.34.4,1")
		Eventually(ctx, func() (string, error) { return s.inside.Try(ctx, "kubectl get deployments -o name") }).
			Should(Equal("deployment.apps/web"))
		s.end(ctx)
	})
})
