package upgrade_test

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

// The two manifests take the namespace, and the fields that every group of nodes has.
const dorisClassic = `
apiVersion: doris.selectdb.com/v1
kind: DorisCluster
metadata: {namespace: %[1]s, name: warehouse}
spec:
  rootPasswordSecretRef: {name: root}
  feSpec: {%[2]s, persistentVolumes: [{name: meta, ` + dorisClaim + `}]}
  beSpec: {%[2]s, skipDefaultSystemInit: true, persistentVolumes: [{name: data, ` + dorisClaim + `}]}
`

const dorisDisaggregated = `
apiVersion: disaggregated.cluster.doris.com/v1
kind: DorisDisaggregatedCluster
metadata: {namespace: %[1]s, name: lake}
spec:
  adminUser: {name: ops, password: for-the-pods}
  metaService: {%[2]s, fdb: {address: "simulated:1@%[1]s:4500"}}
  feSpec: {%[2]s, persistentVolumes: [{` + dorisClaim + `}]}
  computeGroups:
    - {%[2]s, uniqueId: a, skipDefaultSystemInit: true}
`

const dorisClaim = "persistentVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}"

const dorisRootSecret = `
apiVersion: v1
kind: Secret
metadata: {namespace: %s, name: root}
stringData: {password: first}
`

// seedDoris creates a cluster of each kind, with a table in each. It picks releases of Doris that the released
// operator can manage: that operator sets root's password only on 2.1.
func seedDoris(ctx context.Context) upgradeFixture {
	const operator = kind.Operator("doris-operator")

	created := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "e2e-"}}
	Expect(api.Create(ctx, created)).To(Succeed())
	namespace := created.Name

	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			operator.Dump(ctx, namespace, "dorisclusters,dorisdisaggregatedclusters")
		}

		Expect(api.Delete(ctx, created)).To(Succeed())
	})

	password := kind.Create(ctx, api, fmt.Sprintf(dorisRootSecret, namespace))

	warehouse := kind.Create(ctx, api, fmt.Sprintf(dorisClassic, namespace, kind.DorisGroup("2.1", 1)))
	lake := kind.Create(ctx, api, fmt.Sprintf(dorisDisaggregated, namespace, kind.DorisGroup("4.0", 1)))
	warehouse.AwaitSettled(ctx)
	lake.AwaitSettled(ctx)
	clusterID := warehouse.StringField("status", "clusterId")

	warehouseRoot := kind.DorisClient{Namespace: namespace, Pod: "warehouse-fe-0", User: "root", Password: "first"}
	lakeRoot := kind.DorisClient{Namespace: namespace, Pod: "lake-fe-0", User: "root"}
	warehouseRoot.StoreRows(ctx, 4, 1)
	lakeRoot.StoreRows(ctx, 4, 1)

	verify := func(ctx context.Context) {
		warehouse.AwaitSettled(ctx)
		lake.AwaitSettled(ctx)
		Expect(warehouse.StringField("status", "clusterId")).To(Equal(clusterID))
		warehouseRoot.ExpectEveryRow(ctx)
		lakeRoot.ExpectEveryRow(ctx)

		By("seeing that the older cluster says what it lacks, and that no drain erases its compute node")
		Eventually(ctx, lake.Conditions(ctx)).Should(ContainElements(
			HavePrefix("Closed=False RootHasNoPassword"), HavePrefix("DataOnVolumes=False NoVolume")))
		Eventually(ctx, func() (string, error) {
			return kind.TryKubectl(ctx, namespace, "get", "pdb/lake-a", "-o", "jsonpath={.spec.maxUnavailable}")
		}).Should(Equal("0"))

		By("changing root's password, which takes the one that the release has stored")
		Expect(password.Patch(ctx, "{stringData: {password: second}}")).To(Succeed())
		warehouseRoot.Password = "second"
		Eventually(ctx, func() error {
			_, err := warehouseRoot.Query(ctx, "SHOW FRONTENDS")
			return err
		}).Should(Succeed())

		By("adding a compute node")
		const group = "{spec: {computeGroups: [{%s, uniqueId: a, skipDefaultSystemInit: true}]}}"
		Expect(lake.Patch(ctx, group, kind.DorisGroup("4.0", 2))).To(Succeed())
		lake.AwaitSettled(ctx)

		ops := kind.DorisClient{Namespace: namespace, Pod: "lake-fe-0", User: "ops", Password: "for-the-pods"}
		Expect(ops.Query(ctx, "SHOW BACKENDS")).To(And(HaveLen(2), HaveEach(HaveKeyWithValue("Alive", "true"))))
	}

	return upgradeFixture{operator: operator, namespaces: []string{namespace}, verify: verify}
}
