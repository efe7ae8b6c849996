package etcd_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	"github.com/quartet-operators/quartet/e2e/internal/traffic"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// firstPlain is the index of the first address that reaches the plain StatefulSet. The earlier ones reach the Etcd's
// members.
const firstPlain = 3

// startPlainStatefulSet starts a StatefulSet of stock etcd that no operator runs, and has clients write to it.
func startPlainStatefulSet(ctx context.Context, name string) *testCluster {
	GinkgoHelper()

	cluster := newCluster(ctx, name)

	manifest, err := os.ReadFile(kind.Path("e2e/etcd/testdata/plain.yaml"))
	Expect(err).NotTo(HaveOccurred())

	path := filepath.Join(GinkgoT().TempDir(), "plain.yaml")
	Expect(os.WriteFile(path, []byte(cluster.qualifyPeerURLs(string(manifest))), 0o600)).To(Succeed())
	cluster.kubectl(ctx, "create", "-f", path)

	for i := firstPlain; i < len(cluster.addresses); i++ {
		cluster.kubectl(ctx, "set", "selector", fmt.Sprint("service/direct-", i),
			fmt.Sprint(appsv1.StatefulSetPodNameLabel, "=plain-", i-firstPlain))
	}

	cluster.kubectl(ctx, "wait", "statefulset/plain", "--for", "jsonpath={.status.readyReplicas}=3", "--timeout=3m")

	Eventually(ctx, func() error {
		status, err := cluster.memberStatus(ctx, firstPlain)
		if err != nil {
			return err
		}

		cluster.id = strconv.FormatUint(status.GetHeader().GetClusterId(), 16)

		return nil
	}).Should(Succeed())

	cluster.traffic = traffic.Start(ctx, cluster.addresses, nil)
	DeferCleanup(cluster.traffic.Stop)
	cluster.awaitWrites(ctx)

	return cluster
}

// qualifyPeerURLs adds the namespace to the plain StatefulSet's peer URLs, so that they work from any namespace.
func (c *testCluster) qualifyPeerURLs(text string) string {
	return strings.ReplaceAll(text, ".plain:2380", ".plain."+c.namespace+".svc:2380")
}

// joiningEtcd returns the example Etcd that joins this cluster's plain StatefulSet.
func (c *testCluster) joiningEtcd() *druid.Etcd {
	etcd := exampleEtcd("etcd-move-in.yaml")
	for _, member := range etcd.Spec.Etcd.BootstrapWithExistingCluster.Members {
		member.PeerURLs[0] = c.qualifyPeerURLs(member.PeerURLs[0])
	}

	return etcd
}

// expectOnlyPlainMembers ends the traffic, and checks that the plain StatefulSet is alone again and has every write.
func (c *testCluster) expectOnlyPlainMembers(ctx context.Context) {
	GinkgoHelper()

	Expect(c.members(ctx)).To(HaveEach(HaveField("Name", HavePrefix("plain-"))))
	c.traffic.Stop()
	Expect(c.traffic.History().Lost(c.ledgerKeys(ctx, firstPlain))).To(BeEmpty())
}

func (c *testCluster) awaitJoined(ctx context.Context) {
	GinkgoHelper()

	Eventually(ctx, c.condition(druid.ConditionBootstrappedWithExistingCluster)).Should(HavePrefix("True Joined"))
	Expect(c.members(ctx)).To(WithTransform(voterIDs, HaveLen(6)))
}

var _ = Describe("Moving in", Label("move"), func() {
	It("takes a plain StatefulSet over, with no downtime", func(ctx SpecContext) {
		cluster := startPlainStatefulSet(ctx, "heir")
		etcd := cluster.joiningEtcd()
		existing := etcd.Spec.Etcd.BootstrapWithExistingCluster
		endpoints := existing.ClientEndpoints

		existing.ClientEndpoints = []string{"http://plain-0.plain:1"}

		cluster.createEtcd(ctx, etcd)
		Eventually(ctx, cluster.condition(druid.ConditionStalled)).Should(MatchRegexp(
			"^True ExistingClusterUnreachable: .*plain-0.plain:1: connection refused"))

		cluster.whileServing(ctx, "joining", func() {
			cluster.edit(ctx, func(spec *druid.EtcdSpec) {
				spec.Etcd.BootstrapWithExistingCluster.ClientEndpoints = endpoints
			})
			cluster.awaitJoined(ctx)
		})

		cluster.changeWhileServing(ctx, "removing the old members", func() {
			cluster.edit(ctx, func(spec *druid.EtcdSpec) { spec.Etcd.BootstrapWithExistingCluster = nil })
		})
		Expect(cluster.condition(druid.ConditionBootstrappedWithExistingCluster)(ctx)).To(HavePrefix("True TakenOver"))

		cluster.whileServing(ctx, "deleting the StatefulSet", func() {
			cluster.kubectl(ctx, "delete", "statefulset/plain")
		})

		cluster.verifyHistory(ctx)
	})

	DescribeTable("gives the cluster back if the Etcd is deleted half-way",
		func(ctx SpecContext, cascade string) {
			cluster := startPlainStatefulSet(ctx, "heir")
			cluster.createEtcd(ctx, cluster.joiningEtcd())
			cluster.awaitJoined(ctx)

			cluster.whileServing(ctx, "deleting the Etcd", func() {
				cluster.kubectl(ctx, "delete", "etcd", cluster.name, "--cascade="+cascade, "--timeout=3m")
				Eventually(ctx, cluster.pods).Should(BeEmpty())
			})

			cluster.expectOnlyPlainMembers(ctx)
		},
		Entry("in the background", "background"),
		Entry("in the foreground", "foreground"),
	)

	It("gives the cluster back if the Etcd's namespace is deleted half-way", func(ctx SpecContext) {
		cluster := startPlainStatefulSet(ctx, "heir")
		elsewhere := &testCluster{
			namespace: kind.CreateNamespace(ctx, api),
			name:      cluster.name,
			addresses: cluster.addresses,
		}

		etcd := cluster.joiningEtcd()
		endpoint := "http://plain-0.plain." + cluster.namespace + ".svc:2379"
		etcd.Spec.Etcd.BootstrapWithExistingCluster.ClientEndpoints = []string{endpoint}

		elsewhere.createEtcd(ctx, etcd)
		elsewhere.awaitJoined(ctx)

		cluster.whileServing(ctx, "deleting the namespace", func() {
			kind.Run(ctx, "kubectl", "delete", "namespace", elsewhere.namespace, "--timeout=3m")
		})

		cluster.expectOnlyPlainMembers(ctx)
	})
})
