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

// upgradedPods returns the pods that run the newer release, in the order of their creation.
func (c testCluster) upgradedPods(ctx context.Context) []string {
	pods := c.pods(ctx)

	var names []string

	for name, pod := range pods {
		container := pod.Spec.Containers[0]
		if container.Image == image(container.Name, newer) {
			names = append(names, name)
		}
	}

	slices.SortFunc(names, func(a, b string) int {
		return pods[a].CreationTimestamp.Compare(pods[b].CreationTimestamp.Time)
	})

	return names
}

func (c testCluster) upgrade(ctx context.Context) {
	GinkgoHelper()

	const patch = "{spec: {feSpec: {image: %q}, beSpec: {image: %q}}}"
	Expect(c.Patch(ctx, patch, image("fe", newer), image("be", newer))).To(Succeed())
}

func (c testCluster) balancingIsPaused(ctx context.Context) bool {
	master := c.rootAt(c.master(ctx))

	rows, err := master.Query(ctx, "SHOW FRONTEND CONFIG LIKE 'disable_balance'")
	if err != nil {
		return false
	}

	return len(rows) == 1 && rows[0]["Value"] == "true"
}

// trySetInvalidLabel tries to set an invalid pod label, and returns the error's text. It is a dry run, because the
// API server would store the label if the webhook were slow.
func (c testCluster) trySetInvalidLabel(ctx context.Context) string {
	const patch = `{"spec": {"beSpec": {"podLabels": {"no label": "a"}}}}`

	_, err := kind.TryKubectl(ctx, c.GetNamespace(), "patch", "doriscluster", c.GetName(),
		"--dry-run=server", "--type=merge", "-p", patch)

	return fmt.Sprint(err)
}

// pauseTabletScheduler keeps a decommission from ending before the spec has seen it.
func (c testCluster) pauseTabletScheduler(ctx context.Context) {
	GinkgoHelper()

	c.setTabletSchedulerDisabled(ctx, true)
}

func (c testCluster) resumeTabletScheduler(ctx context.Context) {
	GinkgoHelper()

	c.setTabletSchedulerDisabled(ctx, false)
}

func (c testCluster) setTabletSchedulerDisabled(ctx context.Context, disabled bool) {
	GinkgoHelper()

	statement := fmt.Sprintf(`ADMIN SET FRONTEND CONFIG ("disable_tablet_scheduler" = "%t")`, disabled)
	Expect(c.query(ctx, statement)).Error().NotTo(HaveOccurred())
}

var _ = Describe("A DorisCluster", func() {
	It("is created, and goes from six BEs to three with no tablet lost", Label("smoke"), func(ctx SpecContext) {
		cluster := createClassicCluster(ctx, 1, 6)
		Eventually(ctx, cluster.trySetInvalidLabel).Should(ContainSubstring("spec.beSpec.podLabels"))

		cluster.pauseTabletScheduler(ctx)
		Expect(cluster.Patch(ctx, "{spec: {beSpec: {replicas: 3}}}")).To(Succeed())
		Eventually(ctx, cluster.Conditions(ctx)).Should(ContainElement(ContainSubstring("tablets have yet to move")))

		cluster.resumeTabletScheduler(ctx)
		cluster.AwaitSettled(ctx)

		Expect(cluster.podsWhere(ctx, "SHOW BACKENDS", "Alive", "true")).To(ConsistOf("db-be-0", "db-be-1", "db-be-2"))
		Expect(cluster.podsWhere(ctx, "SHOW BACKENDS", "Alive", "false")).To(BeEmpty())
		Expect(cluster.pods(ctx)).To(HaveLen(4))
		cluster.expectEveryRow(ctx)
	})

	It("is upgraded in Doris's order", func(ctx SpecContext) {
		cluster := createClassicCluster(ctx, 4, 3)
		master := cluster.master(ctx)

		cluster.upgrade(ctx)
		Eventually(ctx, cluster.balancingIsPaused).Should(BeTrue())
		cluster.AwaitSettled(ctx)

		Expect(cluster.upgradedPods(ctx)).To(HaveExactElements(
			"db-be-2", "db-be-1", "db-be-0",
			"db-fe-3", HavePrefix("db-fe"), HavePrefix("db-fe"), master,
		))
		Expect(cluster.balancingIsPaused(ctx)).To(BeFalse())
		cluster.expectEveryRow(ctx)
	})

	It("ends its upgrade although the master and the operator are killed halfway", Serial, func(ctx SpecContext) {
		cluster := createClassicCluster(ctx, 3, 3)
		id := cluster.StringField("status", "clusterId")

		cluster.upgrade(ctx)
		Eventually(ctx, cluster.upgradedPods).ShouldNot(BeEmpty())

		master := cluster.master(ctx)
		kind.KillContainer(ctx, cluster.pods(ctx)[master], "fe")
		kind.Kubectl(ctx, string(operator), "delete", "pods", "--all", "--wait=false")
		Eventually(ctx, cluster.master).ShouldNot(Equal(master))
		Eventually(ctx, cluster.balancingIsPaused).Should(BeTrue(), "at the new master")

		cluster.AwaitSettled(ctx)
		Expect(cluster.upgradedPods(ctx)).To(HaveExactElements(
			"db-be-2", "db-be-1", "db-be-0",
			HavePrefix("db-fe"), HavePrefix("db-fe"), HavePrefix("db-fe"),
		))
		Expect(cluster.balancingIsPaused(ctx)).To(BeFalse())
		Expect(cluster.podsWhere(ctx, "SHOW FRONTENDS", "ClusterId", id)).To(HaveLen(3))
		cluster.expectEveryRow(ctx)
	})

	It("keeps an empty fe-0 from founding a second cluster", func(ctx SpecContext) {
		cluster := createClassicCluster(ctx, 3, 3)
		id := cluster.StringField("status", "clusterId")

		By("keeping fe-1 and fe-2 down, and destroying the volume of fe-0")
		Expect(cluster.Patch(ctx, "{metadata: {annotations: {doris.quartet.dev/suspend: ''}}}")).To(Succeed())
		cluster.kubectl(ctx, "scale", "statefulset/db-fe", "--replicas=0")
		cluster.kubectl(ctx, "delete", "pvc/meta-db-fe-0")
		cluster.kubectl(ctx, "scale", "statefulset/db-fe", "--replicas=1")

		Eventually(ctx, func() (string, error) {
			return kind.TryKubectl(ctx, cluster.GetNamespace(), "logs", "db-fe-0", "-c", "fe")
		}).Should(ContainSubstring("It founds no cluster"))

		containers := func() []corev1.ContainerStatus { return cluster.pods(ctx)["db-fe-0"].Status.ContainerStatuses }
		Consistently(ctx, containers).WithTimeout(10 * time.Second).Should(ConsistOf(HaveField("Ready", false)))

		Expect(cluster.Patch(ctx, "{metadata: {annotations: {doris.quartet.dev/suspend: null}}}")).To(Succeed())
		Eventually(ctx, func() []string { return cluster.podsWhere(ctx, "SHOW FRONTENDS", "Alive", "true") }).
			Should(HaveLen(3))
		Expect(cluster.podsWhere(ctx, "SHOW FRONTENDS", "ClusterId", id)).To(HaveLen(3))
		cluster.AwaitSettled(ctx)
		cluster.expectEveryRow(ctx)
	})
})
