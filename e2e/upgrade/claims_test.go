package upgrade_test

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const claimsOperator = kind.Operator("cluster-claim-operator")

const oneClusterQuota = `
apiVersion: claims.quartet.dev/v1alpha1
kind: ClusterClaimPolicy
metadata: {name: %[1]s}
spec:
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
  quota: {clusters: 1}
`

// seedClaims creates a hosted cluster with an object in it, an approved claim that waits for quota, and an update
// claim that waits for approval.
func seedClaims(ctx context.Context) upgradeFixture {
	team := kind.NewTeam(ctx, api)
	alice := team.User("alice")
	bob := team.User("bob")
	quota := kind.Create(ctx, api, fmt.Sprintf(oneClusterQuota, team.Namespace))

	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			claimsOperator.Dump(ctx, team.Namespace, "clusterclaims,clusterupdateclaims,clustermanagers")
		}
	})

	alice.Run(ctx, "kubectl apply -f", claimsOperator.Example("claim.yaml"))
	bob.Run(ctx, "cluster-claim-operator approve sandbox")
	alice.Run(ctx, "kubectl wait clustermanager/sandbox --for=create --timeout=1m")
	alice.Run(ctx, "kubectl wait clustermanager/sandbox --for=condition=Ready --timeout=4m")

	inside := alice.ConnectByNodePort(ctx, "sandbox")
	inside.Run(ctx, "kubectl create configmap kept --from-literal=written=before")

	alice.Run(ctx, "kubectl apply -f", claimsOperator.Example("claim-aws.yaml"))
	bob.Run(ctx, "cluster-claim-operator approve shop")
	alice.Run(ctx, "kubectl wait clusterclaim/shop --timeout=1m",
		`--for=jsonpath={.status.conditions[?(@.type=="Stalled")].reason}=QuotaExceeded`)

	alice.Run(ctx, "kubectl apply -f", claimsOperator.Example("update.yaml"))

	verify := func(ctx context.Context) {
		alice.Run(ctx, "kubectl wait clustermanager/sandbox --timeout=4m",
			`--for=jsonpath={.status.conditions[?(@.type=="RunsPods")].reason}=NoWorkers`)
		alice.Run(ctx, "kubectl wait clustermanager/sandbox --for=condition=Ready --timeout=4m")

		By("using the kubeconfig from before, and a new one")

		for _, owner := range []kind.User{inside, alice.Connect(ctx, "sandbox")} {
			Eventually(ctx, func() (string, error) {
				return owner.Try(ctx, "kubectl get configmap/kept -o jsonpath={.data.written}")
			}).Should(Equal("before"))
		}

		By("finding the add-ons in the networks that the cluster was created with")
		dnsAddress := inside.Run(ctx, "kubectl get service/kube-dns -n kube-system -o jsonpath={.spec.clusterIP}")
		Expect(dnsAddress).To(Equal("10.96.0.10"))

		By("deciding the request from before")
		bob.Run(ctx, "cluster-claim-operator reject sandbox-to-3")
		alice.Run(ctx, "kubectl wait clusterupdateclaim/sandbox-to-3 --timeout=1m",
			`--for=jsonpath={.status.conditions[?(@.type=="Stalled")].reason}=Rejected`)

		By("making room for the approval from before")
		Expect(api.Delete(ctx, &quota.Unstructured)).To(Succeed())
		alice.Run(ctx, "kubectl wait clustermanager/shop --for=create --timeout=2m")
		Expect(alice.Run(ctx, "kubectl get clusterclaim/shop -o jsonpath={.status.decision.by}")).To(Equal("bob"))
	}

	hostedNamespace := alice.HostedNamespace(ctx, "sandbox")

	return upgradeFixture{operator: claimsOperator, namespaces: []string{hostedNamespace}, verify: verify}
}
