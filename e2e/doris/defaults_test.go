package doris_test

import (
	"context"
	"fmt"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

// replace deletes pods, and waits until their successors serve the table.
func (c cluster) replace(ctx context.Context, pods ...string) {
	GinkgoHelper()

	kind.Run(ctx, "kubectl", append([]string{"-n", c.GetNamespace(), "delete", "pod"}, pods...)...)

	for _, pod := range pods {
		Eventually(ctx, c.pods).Should(HaveKeyWithValue(pod,
			HaveField("Status.ContainerStatuses", ConsistOf(HaveField("Ready", true)))))
	}

	Eventually(ctx, func() ([]row, error) { return c.query(ctx, "SELECT COUNT(*) FROM test.t") }).
		Should(ConsistOf(ConsistOf("1000")))
}

var _ = It(
	"A DorisCluster that names no volume and no login is closed, and keeps its data through a bad conf",
	func(ctx SpecContext) {
		const storage = "storage_root_path = /opt/apache-doris/be/storage"

		var conf *kind.Resource
		c := create(ctx, "doris.selectdb.com/v1", "DorisCluster", func(namespace string) string {
			const configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: conf}, data: {be.conf: %q}}"
			conf = kind.Create(ctx, api, fmt.Sprintf(configMap, namespace, storage))

			return fmt.Sprintf(`{feSpec: {image: %q, replicas: 1},
			beSpec: {image: %q, skipDefaultSystemInit: true, configMapInfo: {configMapName: conf}}}`, image("fe", 0), image("be", 0))
		})

		c.rootAt("db-fe-0").StoreRows(ctx, 2, 1)
		Expect(c.query(ctx, "SHOW ALL GRANTS")).To(HaveEach(HaveKeyWithValue("Password", "Yes")))

		By("replacing every pod")
		c.replace(ctx, "db-fe-0", "db-be-0")

		By("moving the BE's directory, and replacing its pod")
		Expect(conf.Patch(ctx, "{data: {be.conf: %q}}", storage+"/new")).To(Succeed())
		Eventually(ctx, c.Conditions(ctx)).Should(ContainElement(HavePrefix("Stalled=True DataLeftBehind")))
		c.replace(ctx, "db-be-0")

		Expect(conf.Patch(ctx, "{data: {be.conf: %q}}", storage)).To(Succeed())
		c.Settles(ctx)
	})

var _ = It("BEs on emptyDir move to claims, and keep a table of three replicas", func(ctx SpecContext) {
	c := create(ctx, "doris.selectdb.com/v1", "DorisCluster", func(string) string {
		return fmt.Sprintf(`{feSpec: {image: %q, replicas: 1},
			beSpec: {image: %q, replicas: 3, skipDefaultSystemInit: true, emptyDir: true}}`, image("fe", 0), image("be", 0))
	})

	c.rootAt("db-fe-0").StoreRows(ctx, 2, 3)

	const volumes = "[{name: data, persistentVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}}]"
	Expect(c.Patch(ctx, "{spec: {beSpec: {emptyDir: null, persistentVolumes: %s}}}", volumes)).To(Succeed())
	Eventually(ctx, c.Conditions(ctx)).Should(ContainElement(HavePrefix("Stalled=True CannotChange")))
	kind.Run(ctx, "kubectl", "-n", c.GetNamespace(), "delete", "statefulset/db-be", "--cascade=orphan")

	var stall string
	Eventually(ctx, c.Conditions(ctx)).Should(ContainElement(HavePrefix("Stalled=True RestartErasesData"), &stall))
	consent := regexp.MustCompile(`doris.quartet.dev/accept-data-loss=\w+`).FindString(stall)
	kind.Run(ctx, "kubectl", "-n", c.GetNamespace(), "annotate", "doriscluster/db", consent)

	Eventually(ctx, c.Conditions(ctx)).Should(ContainElement(HavePrefix("DataOnVolumes=True")))
	c.Settles(ctx)
	Expect(c.query(ctx, "SELECT COUNT(*) FROM test.t")).To(ConsistOf(ConsistOf("1000")))
})
