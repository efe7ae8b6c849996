package doris_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

// These clusters have no claims, which are slow to provision. Their pods can log in only as ops.
const (
	logins = "rootPasswordSecretRef: {name: root}, adminUser: {name: ops, password: for-the-pods}"

	classicManifest = `{apiVersion: doris.selectdb.com/v1, kind: DorisCluster,
		metadata: {namespace: %s, name: %s},
		spec: {` + logins + `, feSpec: {%s, emptyDir: true}, beSpec: {%s, skipDefaultSystemInit: true, emptyDir: true}}}`

	disaggregatedManifest = `{apiVersion: disaggregated.cluster.doris.com/v1, kind: DorisDisaggregatedCluster,
		metadata: {namespace: %s, name: %s},
		spec: {` + logins + `, feSpec: {%s, electionNumber: 3, emptyDir: true},
			metaService: {%[4]s, fdb: {address: "simulated:1@%[1]s:4500"}},
			computeGroups: [{%[4]s, uniqueId: a, skipDefaultSystemInit: true, emptyDir: true}]}}`
)

var _ = It("Classic and disaggregated clusters reach three FEs and store rows under each release's entry points",
	Label("job", "smoke"), func(ctx SpecContext) {
		if len(releases) > 0 {
			Skip("only the simulator can play several releases")
		}

		namespace := newNamespace(ctx, "dorisclusters,dorisdisaggregatedclusters")
		kind.Run(ctx, "kubectl", "-n", namespace, "create", "secret", "generic", "root", "--from-literal=password=for-root")

		var clusters []*kind.Resource
		for _, wanted := range []struct{ name, manifest, release string }{
			{"classic21", classicManifest, "2.1"},
			{"classic30", classicManifest, "3.0"},
			{"classic40", classicManifest, "4.0"},
			// 2.1 has no disaggregated mode.
			{"lake30", disaggregatedManifest, "3.0"},
			{"lake40", disaggregatedManifest, "4.0"},
		} {
			three := kind.DorisGroup(wanted.release, 3)
			one := kind.DorisGroup(wanted.release, 1)
			manifest := fmt.Sprintf(wanted.manifest, namespace, wanted.name, three, one)
			clusters = append(clusters, kind.Create(ctx, api, manifest))
		}

		for _, cluster := range clusters {
			By("using " + cluster.GetName())
			cluster.Settles(ctx)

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
			root.HasEveryRow(ctx)
		}
	})
