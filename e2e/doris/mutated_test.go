package doris_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

var _ = Describe("Behind a mesh, a mirror and a quota, a DorisCluster", Label("mutated"), func() {
	It("is upgraded in Doris's order, and says why a pod is refused", func(ctx SpecContext) {
		const (
			fit  = "requests: {cpu: 10m, memory: 128Mi}, limits: {cpu: 500m, memory: 256Mi}"
			spec = `{
				feSpec: {image: %[1]q, replicas: 1, %[3]s, persistentVolumes: [{name: meta, %[4]s}]},
				beSpec: {image: %[2]q, replicas: 3, %[3]s, persistentVolumes: [{name: data, %[4]s}], skipDefaultSystemInit: true}}`
		)

		if len(releases) > 0 {
			Skip("only the simulator's images are mirrored")
		}

		c := create(ctx, "doris.selectdb.com/v1", "DorisCluster", func(namespace string) string {
			kind.Mutate(ctx, api, namespace)
			kind.DemandLimits(ctx, api, namespace)

			return fmt.Sprintf(spec, image("fe", 0), image("be", 0), fit, volume)
		})

		c.rootAt("db-fe-0").StoreRows(ctx, 24, 3)

		By("upgrading")
		c.upgrade(ctx)
		c.Settles(ctx)

		pods := c.pods(ctx)
		Expect(pods["db-fe-0"]).To(kind.BeMutated("fe", image("fe", 1)))

		for _, name := range []string{"db-be-0", "db-be-1", "db-be-2"} {
			Expect(pods[name]).To(kind.BeMutated("be", image("be", 1)))
			Expect(pods[name].CreationTimestamp.Time).To(BeTemporally("<=", pods["db-fe-0"].CreationTimestamp.Time))
		}

		c.hasEveryRow(ctx)

		By("asking for less than the LimitRange's floor")
		Expect(c.Patch(ctx, "{spec: {beSpec: {requests: {memory: 64Mi}}}}")).To(Succeed())
		Eventually(ctx, c.Conditions(ctx)).Should(ContainElement(And(
			HavePrefix("Stalled=True PodRefused"),
			ContainSubstring("minimum memory usage per Container is 128Mi"))))
		Expect(c.pods(ctx)).To(HaveLen(3), "the rollout stops at one BE")

		By("reverting that")
		Expect(c.Patch(ctx, "{spec: {beSpec: {requests: {memory: 128Mi}}}}")).To(Succeed())
		c.Settles(ctx)
		c.hasEveryRow(ctx)
	})
})
