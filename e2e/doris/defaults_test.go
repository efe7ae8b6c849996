package doris_test

import (
	"context"
	"fmt"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const beConfigMap = `
apiVersion: v1
kind: ConfigMap
metadata: {namespace: %s, name: conf}
data: {be.conf: %q}
`

const specWithoutVolumes = `{
  feSpec: {image: %q, replicas: 1},
  beSpec: {image: %q, skipDefaultSystemInit: true, configMapInfo: {configMapName: conf}}
}`

const specWithEmptyDir = `{
  feSpec: {image: %q, replicas: 1},
  beSpec: {image: %q, replicas: 3, skipDefaultSystemInit: true, emptyDir: true}
}`

// replacePods deletes pods, and waits until their successors serve the table.
func (c testCluster) replacePods(ctx context.Context, pods ...string) {
	GinkgoHelper()

	c.kubectl(ctx, append([]string{"delete", "pod"}, pods...)...)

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
		cluster := createCluster(ctx, classicKind, func(namespace string) string {
			conf = kind.Create(ctx, api, fmt.Sprintf(beConfigMap, namespace, storage))

			return fmt.Sprintf(specWithoutVolumes, image("fe", older), image("be", older))
		})

		cluster.rootAt("db-fe-0").StoreRows(ctx, 2, 1)
		Expect(cluster.query(ctx, "SHOW ALL GRANTS")).To(HaveEach(HaveKeyWithValue("Password", "Yes")))

		By("replacing every pod")
		cluster.replacePods(ctx, "db-fe-0", "db-be-0")

		By("moving the BE's directory, and replacing its pod")
		Expect(conf.Patch(ctx, "{data: {be.conf: %q}}", storage+"/new")).To(Succeed())
		Eventually(ctx, cluster.Conditions(ctx)).Should(ContainElement(HavePrefix("Stalled=True DataLeftBehind")))
		cluster.replacePods(ctx, "db-be-0")

		Expect(conf.Patch(ctx, "{data: {be.conf: %q}}", storage)).To(Succeed())
		cluster.AwaitSettled(ctx)
	})

var _ = It("BEs on emptyDir move to claims, and keep a table of three replicas", func(ctx SpecContext) {
	cluster := createCluster(ctx, classicKind, func(string) string {
		return fmt.Sprintf(specWithEmptyDir, image("fe", older), image("be", older))
	})

	cluster.rootAt("db-fe-0").StoreRows(ctx, 2, 3)

	const volumes = "[{name: data, persistentVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}}]"
	Expect(cluster.Patch(ctx, "{spec: {beSpec: {emptyDir: null, persistentVolumes: %s}}}", volumes)).To(Succeed())
	Eventually(ctx, cluster.Conditions(ctx)).Should(ContainElement(HavePrefix("Stalled=True CannotChange")))
	cluster.kubectl(ctx, "delete", "statefulset/db-be", "--cascade=orphan")

	var stall string
	Eventually(ctx, cluster.Conditions(ctx)).
		Should(ContainElement(HavePrefix("Stalled=True RestartErasesData"), &stall))

	// The condition's message names the annotation with which the user accepts the loss.
	consent := regexp.MustCompile(`doris.quartet.dev/accept-data-loss=\w+`).FindString(stall)
	cluster.kubectl(ctx, "annotate", "doriscluster/db", consent)

	Eventually(ctx, cluster.Conditions(ctx)).Should(ContainElement(HavePrefix("DataOnVolumes=True")))
	cluster.AwaitSettled(ctx)
	Expect(cluster.query(ctx, "SELECT COUNT(*) FROM test.t")).To(ConsistOf(ConsistOf("1000")))
})
