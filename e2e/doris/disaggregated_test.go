package doris_test

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const specWithOneFE = `{
  metaService: {image: %q, replicas: 1, fdb: {address: %q}},
  feSpec: {image: %q, replicas: 1, persistentVolumes: [{` + claimSpec + `}]},
  computeGroups: [%s]
}`

const specWithThreeFEsOnEmptyDir = `{
  metaService: {image: %q, replicas: 1, fdb: {address: %q}},
  feSpec: {image: %q, replicas: 3, electionNumber: 3, emptyDir: true},
  computeGroups: [{uniqueId: a, image: %q, skipDefaultSystemInit: true, emptyDir: true}]
}`

// startFoundationDB starts a FoundationDB and returns its connection string. With the simulator it starts nothing,
// because the simulator never connects.
func startFoundationDB(ctx context.Context, namespace string) string {
	if usesSimulator() {
		return "simulated:1@" + namespace + ":4500"
	}

	kind.Kubectl(ctx, namespace, "run", "fdb", "--image=foundationdb/foundationdb:7.1.38")
	kind.Kubectl(ctx, namespace, "wait", "pod/fdb", "--for=condition=Ready", "--timeout=4m")
	kind.Kubectl(ctx, namespace, "exec", "fdb", "--", "fdbcli", "--exec", "configure new single memory")

	return kind.Kubectl(ctx, namespace, "exec", "fdb", "--", "cat", "/var/fdb/fdb.cluster")
}

var _ = Describe("A DorisDisaggregatedCluster", func() {
	It("gains and loses a compute group", func(ctx SpecContext) {
		group := func(id string, replicas int) string {
			return fmt.Sprintf(
				"{uniqueId: %s, image: %q, replicas: %d, skipDefaultSystemInit: true}",
				id, image("be", older), replicas)
		}

		cluster := createCluster(ctx, disaggregatedKind, func(namespace string) string {
			fdb := startFoundationDB(ctx, namespace)

			return fmt.Sprintf(specWithOneFE, image("ms", older), fdb, image("fe", older), group("a", 1))
		})

		firstUID := cluster.pods(ctx)["db-a-0"].UID

		Expect(cluster.Patch(ctx, "{spec: {computeGroups: [%s, %s]}}", group("a", 1), group("night_loads", 2))).
			To(Succeed())
		cluster.AwaitSettled(ctx)
		Expect(cluster.podsWhere(ctx, "SHOW BACKENDS", "Alive", "true")).
			To(ConsistOf("db-a-0", "db-night-loads-0", "db-night-loads-1"))

		Expect(cluster.Patch(ctx, "{spec: {computeGroups: [%s]}}", group("a", 1))).To(Succeed())
		cluster.AwaitSettled(ctx)
		Expect(cluster.query(ctx, "SHOW BACKENDS")).To(ConsistOf(HaveKeyWithValue("Host", HavePrefix("db-a-0."))))
		Eventually(ctx, cluster.pods).ShouldNot(HaveKey("db-night-loads-0"))
		Expect(cluster.pods(ctx)["db-a-0"].UID).To(Equal(firstUID))
		Expect(cluster.StringField("status", "clusterHealth", "health")).To(Equal("green"))
	})

	It("takes an emptied fe-0 back without founding a second cluster", func(ctx SpecContext) {
		cluster := createCluster(ctx, disaggregatedKind, func(namespace string) string {
			fdb := startFoundationDB(ctx, namespace)

			return fmt.Sprintf(specWithThreeFEsOnEmptyDir,
				image("ms", older), fdb, image("fe", older), image("be", older))
		})

		cluster.rootAt("db-fe-0").StoreRows(ctx, 2, 1)

		By("deleting the pod, whose metadata is on no claim")
		cluster.kubectl(ctx, "delete", "pod/db-fe-0")
		Eventually(ctx, func() ([]row, error) { return cluster.rootAt("db-fe-0").Query(ctx, "SHOW FRONTENDS") }).
			Should(And(HaveLen(3), HaveEach(HaveKeyWithValue("Alive", "true"))))

		cluster.AwaitSettled(ctx)
		cluster.rootAt("db-fe-0").ExpectEveryRow(ctx)
	})
})
