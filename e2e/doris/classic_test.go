package doris_test

import (
	"context"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

// upgraded are the pods that have the newer release, in the order of their creation.
func (c cluster) upgraded(ctx context.Context) (names []string) {
	pods := c.pods(ctx)
	for name, pod := range pods {
		if container := pod.Spec.Containers[0]; container.Image == image(container.Name, 1) {
			names = append(names, name)
		}
	}

	slices.SortFunc(names, func(a, b string) int { return pods[a].CreationTimestamp.Compare(pods[b].CreationTimestamp.Time) })

	return names
}

func (c cluster) upgrade(ctx context.Context) {
	GinkgoHelper()
	Expect(c.Patch(ctx,
		"{spec: {feSpec: {image: %q}, beSpec: {image: %q}}}", image("fe", 1), image("be", 1))).To(Succeed())
}

func (c cluster) balancingIsPaused(ctx context.Context) bool {
	rows, _ := c.rootAt(c.master(ctx)).Query(ctx, "SHOW FRONTEND CONFIG LIKE 'disable_balance'")
	return len(rows) == 1 && rows[0]["Value"] == "true"
}

// refusalOfABadLabel stores nothing, since the API server goes on without a webhook that is slow.
func (c cluster) refusalOfABadLabel(ctx context.Context) string {
	const patch = `{"spec": {"beSpec": {"podLabels": {"no label": "a"}}}}`

	_, err := kind.Try(ctx, "kubectl", "-n", c.GetNamespace(), "patch", "doriscluster", c.GetName(),
		"--dry-run=server", "--type=merge", "-p", patch)

	return fmt.Sprint(err)
}

// holdTablets keeps a decommission from ending before the test has seen it.
func (c cluster) holdTablets(ctx context.Context, held bool) {
	GinkgoHelper()

	statement := fmt.Sprintf(`ADMIN SET FRONTEND CONFIG ("disable_tablet_scheduler" = "%t")`, held)
	Expect(c.query(ctx, statement)).Error().NotTo(HaveOccurred())
}

var _ = Describe("A DorisCluster", func() {
	It("is created, and goes from six BEs to three with no tablet lost", Label("smoke"), func(ctx SpecContext) {
		c := classic(ctx, 1, 6)
		Eventually(ctx, c.refusalOfABadLabel).Should(ContainSubstring("spec.beSpec.podLabels"))

		c.holdTablets(ctx, true)
		Expect(c.Patch(ctx, "{spec: {beSpec: {replicas: 3}}}")).To(Succeed())
		Eventually(ctx, c.Conditions(ctx)).Should(ContainElement(ContainSubstring("tablets have yet to move")))

		c.holdTablets(ctx, false)
		c.Settles(ctx)
		Expect(c.listed(ctx, "SHOW BACKENDS", "Alive", "true")).To(ConsistOf("db-be-0", "db-be-1", "db-be-2"))
		Expect(c.listed(ctx, "SHOW BACKENDS", "Alive", "false")).To(BeEmpty())
		Expect(c.pods(ctx)).To(HaveLen(4))
		c.hasEveryRow(ctx)
	})

	It("is upgraded in Doris's order", func(ctx SpecContext) {
		c := classic(ctx, 4, 3)
		master := c.master(ctx)
		c.upgrade(ctx)
		Eventually(ctx, c.balancingIsPaused).Should(BeTrue())
		c.Settles(ctx)
		order := c.upgraded(ctx)
		Expect(order).To(HaveExactElements("db-be-2", "db-be-1", "db-be-0", "db-fe-3", HavePrefix("db-fe"),
			HavePrefix("db-fe"), master))
		Expect(c.balancingIsPaused(ctx)).To(BeFalse())
		c.hasEveryRow(ctx)
	})

	It("ends its upgrade although the master and the operator are killed halfway", func(ctx SpecContext) {
		c := classic(ctx, 3, 3)
		id := c.Text("status", "clusterId")
		c.upgrade(ctx)
		Eventually(ctx, c.upgraded).ShouldNot(BeEmpty())
		master := c.master(ctx)
		kind.Kill(ctx, c.pods(ctx)[master], "fe")
		kind.Run(ctx, "kubectl", "-n", string(operator), "delete", "pods", "--all", "--wait=false")
		Eventually(ctx, c.master).ShouldNot(Equal(master))
		Eventually(ctx, c.balancingIsPaused).Should(BeTrue(), "at the new master")

		c.Settles(ctx)
		Expect(c.upgraded(ctx)).To(HaveExactElements("db-be-2", "db-be-1", "db-be-0", HavePrefix("db-fe"),
			HavePrefix("db-fe"), HavePrefix("db-fe")))
		Expect(c.balancingIsPaused(ctx)).To(BeFalse())
		Expect(c.listed(ctx, "SHOW FRONTENDS", "ClusterId", id)).To(HaveLen(3))
		c.hasEveryRow(ctx)
	}, Serial)

	It("keeps an empty fe-0 from founding a second cluster", func(ctx SpecContext) {
		c := classic(ctx, 3, 3)
		id := c.Text("status", "clusterId")
		By("keeping fe-1 and fe-2 down, and destroying the volume of fe-0")
		Expect(c.Patch(ctx, "{metadata: {annotations: {doris.quartet.dev/suspend: ''}}}")).To(Succeed())
		kubectl := func(args ...string) {
			kind.Run(ctx, "kubectl", append([]string{"-n", c.GetNamespace()}, args...)...)
		}
		kubectl("scale", "statefulset/db-fe", "--replicas=0")
		kubectl("delete", "pvc/meta-db-fe-0")
		kubectl("scale", "statefulset/db-fe", "--replicas=1")
		Eventually(ctx, func() (string, error) {
			return kind.Try(ctx, "kubectl", "-n", c.GetNamespace(), "logs", "db-fe-0", "-c", "fe")
		}).Should(ContainSubstring("It founds no cluster"))
		Consistently(ctx, func() []corev1.ContainerStatus { return c.pods(ctx)["db-fe-0"].Status.ContainerStatuses }).WithTimeout(10 * time.Second).
			Should(ConsistOf(HaveField("Ready", false)))

		Expect(c.Patch(ctx, "{metadata: {annotations: {doris.quartet.dev/suspend: null}}}")).To(Succeed())
		Eventually(ctx, func() []string { return c.listed(ctx, "SHOW FRONTENDS", "Alive", "true") }).Should(HaveLen(3))
		Expect(c.listed(ctx, "SHOW FRONTENDS", "ClusterId", id)).To(HaveLen(3))
		c.Settles(ctx)
		c.hasEveryRow(ctx)
	})
})
