package doris_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

// These clusters have no PVCs, which are slow to provision. Their pods can log in only as ops.
// Each manifest takes the namespace, the name, the fields of the FEs, and the fields of every other group.
const classicManifest = `
apiVersion: doris.selectdb.com/v1
kind: DorisCluster
metadata: {namespace: %[1]s, name: %[2]s}
spec:
  rootPasswordSecretRef: {name: root}
  adminUser: {name: ops, password: for-the-pods}
  feSpec: {%[3]s, emptyDir: true}
  beSpec: {%[4]s, skipDefaultSystemInit: true, emptyDir: true}
`

const disaggregatedManifest = `
apiVersion: disaggregated.cluster.doris.com/v1
kind: DorisDisaggregatedCluster
metadata: {namespace: %[1]s, name: %[2]s}
spec:
  rootPasswordSecretRef: {name: root}
  adminUser: {name: ops, password: for-the-pods}
  feSpec: {%[3]s, electionNumber: 3, emptyDir: true}
  metaService: {%[4]s, fdb: {address: "simulated:1@%[1]s:4500"}}
  computeGroups:
    - {%[4]s, uniqueId: a, skipDefaultSystemInit: true, emptyDir: true}
`

var _ = It("Classic and disaggregated clusters reach three FEs and store rows under each release's entry points",
	Label("job", "smoke"), func(ctx SpecContext) {
		if !usesSimulator() {
			Skip("only the simulator can play several releases")
		}

		namespace := newNamespace(ctx, "dorisclusters,dorisdisaggregatedclusters")
		kind.Kubectl(ctx, namespace, "create", "secret", "generic", "root", "--from-literal=password=for-root")

		cases := []struct{ name, manifest, release string }{
			{name: "classic21", manifest: classicManifest, release: "2.1"},
			{name: "classic30", manifest: classicManifest, release: "3.0"},
			{name: "classic40", manifest: classicManifest, release: "4.0"},
			// 2.1 has no disaggregated mode.
			{name: "lake30", manifest: disaggregatedManifest, release: "3.0"},
			{name: "lake40", manifest: disaggregatedManifest, release: "4.0"},
		}

		var clusters []*kind.Resource

		for _, wanted := range cases {
			three := kind.DorisGroup(wanted.release, 3)
			one := kind.DorisGroup(wanted.release, 1)
			manifest := fmt.Sprintf(wanted.manifest, namespace, wanted.name, three, one)
			clusters = append(clusters, kind.Create(ctx, api, manifest))
		}

		for _, cluster := range clusters {
			By("using " + cluster.GetName())
			cluster.AwaitSettled(ctx)

			root := kind.DorisClient{
				Namespace: namespace,
				Pod:       cluster.GetName() + "-fe-0",
				User:      "root",
				Password:  "for-root",
			}

			liveFollower := And(HaveKeyWithValue("Alive", "true"), HaveKeyWithValue("Role", "FOLLOWER"))
			Expect(root.Query(ctx, "SHOW FRONTENDS")).To(HaveExactElements(liveFollower, liveFollower, liveFollower))
			root.StoreRows(ctx, 2, 1)

			root.Pod = cluster.GetName() + "-fe-2"
			root.ExpectEveryRow(ctx)
		}
	})
