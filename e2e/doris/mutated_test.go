package doris_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const specWithinQuota = `{
  feSpec: {
    image: %q,
    replicas: 1,
    requests: {cpu: 10m, memory: 128Mi},
    limits: {cpu: 500m, memory: 256Mi},
    persistentVolumes: [{name: meta, ` + claimSpec + `}]
  },
  beSpec: {
    image: %q,
    replicas: 3,
    requests: {cpu: 10m, memory: 128Mi},
    limits: {cpu: 500m, memory: 256Mi},
    persistentVolumes: [{name: data, ` + claimSpec + `}],
    skipDefaultSystemInit: true
  }
}`

var _ = Describe("Behind a mesh, a mirror and a quota, a DorisCluster", Label("mutated"), func() {
	It("is upgraded in Doris's order, and says why a pod is refused", func(ctx SpecContext) {
		if !usesSimulator() {
			Skip("only the simulator's images are mirrored")
		}

		cluster := createCluster(ctx, classicKind, func(namespace string) string {
			kind.MutatePods(ctx, api, namespace)
			kind.RequireLimits(ctx, api, namespace)

			return fmt.Sprintf(specWithinQuota, image("fe", older), image("be", older))
		})

		cluster.rootAt("db-fe-0").StoreRows(ctx, 24, 3)

		By("upgrading")
		cluster.upgrade(ctx)
		cluster.AwaitSettled(ctx)

		pods := cluster.pods(ctx)
		Expect(pods["db-fe-0"]).To(kind.BeMutated("fe", image("fe", newer)))

		for _, name := range []string{"db-be-0", "db-be-1", "db-be-2"} {
			Expect(pods[name]).To(kind.BeMutated("be", image("be", newer)))
			Expect(pods[name].CreationTimestamp.Time).To(BeTemporally("<=", pods["db-fe-0"].CreationTimestamp.Time))
		}

		cluster.expectEveryRow(ctx)

		By("asking for less than the LimitRange's floor")
		Expect(cluster.Patch(ctx, "{spec: {beSpec: {requests: {memory: 64Mi}}}}")).To(Succeed())
		Eventually(ctx, cluster.Conditions(ctx)).Should(ContainElement(And(
			HavePrefix("Stalled=True PodRefused"),
			ContainSubstring("minimum memory usage per Container is 128Mi"))))
		Expect(cluster.pods(ctx)).To(HaveLen(3), "the rollout stops at one BE")

		By("reverting that")
		Expect(cluster.Patch(ctx, "{spec: {beSpec: {requests: {memory: 128Mi}}}}")).To(Succeed())
		cluster.AwaitSettled(ctx)
		cluster.expectEveryRow(ctx)
	})
})
