package doris_test

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

// foundationDB returns a connection string. The simulator needs nothing behind it.
func foundationDB(ctx context.Context, namespace string) string {
	if len(releases) == 0 {
		return "simulated:1@" + namespace + ":4500"
	}

	kind.Run(ctx, "kubectl", "-n", namespace, "run", "fdb", "--image=foundationdb/foundationdb:7.1.38")
	kind.Run(ctx, "kubectl", "-n", namespace, "wait", "pod/fdb", "--for=condition=Ready", "--timeout=4m")
	kind.Run(ctx, "kubectl", "-n", namespace, "exec", "fdb", "--", "fdbcli", "--exec", "configure new single memory")

	return kind.Run(ctx, "kubectl", "-n", namespace, "exec", "fdb", "--", "cat", "/var/fdb/fdb.cluster")
}

var _ = Describe("A DorisDisaggregatedCluster", func() {
	It("gains and loses a compute group", func(ctx SpecContext) {
		group := func(id string, replicas int) string {
			return fmt.Sprintf(
				"{uniqueId: %s, image: %q, replicas: %d, skipDefaultSystemInit: true}",
				id, image("be", 0), replicas)
		}

		c := create(ctx, "disaggregated.cluster.doris.com/v1", "DorisDisaggregatedCluster", func(namespace string) string {
			return fmt.Sprintf(`{metaService: {image: %q, replicas: 1, fdb: {address: %q}},
				feSpec: {image: %q, replicas: 1, persistentVolumes: [{%s}]}, computeGroups: [%s]}`, image("ms", 0), foundationDB(ctx, namespace), image("fe", 0), volume, group("a", 1))
		})

		first := c.pods(ctx)["db-a-0"].UID

		Expect(c.Patch(ctx, "{spec: {computeGroups: [%s, %s]}}", group("a", 1), group("night_loads", 2))).To(Succeed())
		c.Settles(ctx)
		Expect(c.listed(ctx, "SHOW BACKENDS", "Alive", "true")).
			To(ConsistOf("db-a-0", "db-night-loads-0", "db-night-loads-1"))

		Expect(c.Patch(ctx, "{spec: {computeGroups: [%s]}}", group("a", 1))).To(Succeed())
		c.Settles(ctx)
		Expect(c.query(ctx, "SHOW BACKENDS")).To(ConsistOf(HaveKeyWithValue("Host", HavePrefix("db-a-0."))))
		Eventually(ctx, c.pods).ShouldNot(HaveKey("db-night-loads-0"))
		Expect(c.pods(ctx)["db-a-0"].UID).To(Equal(first))
		Expect(c.Text("status", "clusterHealth", "health")).To(Equal("green"))
	})

	It("takes an emptied fe-0 back without founding a second cluster", func(ctx SpecContext) {
		c := create(ctx, "disaggregated.cluster.doris.com/v1", "DorisDisaggregatedCluster", func(namespace string) string {
			return fmt.Sprintf(`{metaService: {image: %q, replicas: 1, fdb: {address: %q}},
				feSpec: {image: %q, replicas: 3, electionNumber: 3, emptyDir: true},
				computeGroups: [{uniqueId: a, image: %q, skipDefaultSystemInit: true, emptyDir: true}]}`,
				image("ms", 0), foundationDB(ctx, namespace), image("fe", 0), image("be", 0))
		})

		c.rootAt("db-fe-0").StoreRows(ctx, 2, 1)

		By("deleting the pod, whose metadata is on no claim")
		kind.Run(ctx, "kubectl", "-n", c.GetNamespace(), "delete", "pod/db-fe-0")
		Eventually(ctx, func() ([]row, error) { return c.rootAt("db-fe-0").Query(ctx, "SHOW FRONTENDS") }).
			Should(And(HaveLen(3), HaveEach(HaveKeyWithValue("Alive", "true"))))

		c.Settles(ctx)
		c.rootAt("db-fe-0").HasEveryRow(ctx)
	})
})
