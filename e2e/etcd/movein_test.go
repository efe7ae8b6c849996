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

// firstPlain is the first of the addresses that lead to the plain StatefulSet.
const firstPlain = 3

// besidePlain starts a StatefulSet of stock etcd that no operator runs, and has clients write to it.
func besidePlain(ctx context.Context, name string) *cluster {
	GinkgoHelper()
	c := newCluster(ctx, name)
	kubectl := func(args ...string) { kind.Run(ctx, "kubectl", append([]string{"-n", c.namespace}, args...)...) }

	manifest, err := os.ReadFile(kind.Path("e2e/etcd/testdata/plain.yaml"))
	Expect(err).NotTo(HaveOccurred())

	path := filepath.Join(GinkgoT().TempDir(), "plain.yaml")
	Expect(os.WriteFile(path, []byte(c.qualify(string(manifest))), 0o600)).To(Succeed())
	kubectl("create", "-f", path)

	for i := firstPlain; i < len(c.addresses); i++ {
		kubectl("set", "selector", fmt.Sprint("service/direct-", i),
			fmt.Sprint(appsv1.StatefulSetPodNameLabel, "=plain-", i-firstPlain))
	}

	kubectl("wait", "statefulset/plain", "--for", "jsonpath={.status.readyReplicas}=3", "--timeout=3m")

	Eventually(ctx, func() error {
		status, err := c.memberStatus(ctx, firstPlain)
		c.id = strconv.FormatUint(status.GetHeader().GetClusterId(), 16)

		return err
	}).Should(Succeed())

	c.traffic = traffic.Start(ctx, c.addresses, nil)
	DeferCleanup(c.traffic.Stop)
	c.awaitWrites(ctx)

	return c
}

// qualify gives the plain StatefulSet's pods names that work in any namespace.
func (c *cluster) qualify(text string) string {
	return strings.ReplaceAll(text, ".plain:2380", ".plain."+c.namespace+".svc:2380")
}

// heir is the example that moves into this cluster's plain StatefulSet.
func (c *cluster) heir() *druid.Etcd {
	etcd := example("etcd-move-in.yaml")
	for _, member := range etcd.Spec.Etcd.BootstrapWithExistingCluster.Members {
		member.PeerURLs[0] = c.qualify(member.PeerURLs[0])
	}

	return etcd
}

// expectGivenBack ends the traffic, and checks that the plain StatefulSet is alone again and has every write.
func (c *cluster) expectGivenBack(ctx context.Context) {
	GinkgoHelper()

	Expect(c.members(ctx)).To(HaveEach(HaveField("Name", HavePrefix("plain-"))))
	c.traffic.Stop()
	Expect(c.traffic.History().Lost(c.ledger(ctx, firstPlain))).To(BeEmpty())
}

func (c *cluster) awaitJoined(ctx context.Context) {
	GinkgoHelper()
	Eventually(ctx, c.condition(druid.ConditionBootstrappedWithExistingCluster)).Should(HavePrefix("True Joined"))
	Expect(c.members(ctx)).To(WithTransform(voters, HaveLen(6)))
}

var _ = Describe("Moving in", Label("move"), func() {
	It("takes a plain StatefulSet over, with no downtime", func(ctx SpecContext) {
		c := besidePlain(ctx, "heir")
		etcd := c.heir()
		existing := etcd.Spec.Etcd.BootstrapWithExistingCluster
		endpoints := existing.ClientEndpoints
		existing.ClientEndpoints = []string{"http://plain-0.plain:1"}
		c.submit(ctx, etcd)
		Eventually(ctx, c.condition(druid.ConditionStalled)).Should(MatchRegexp(
			"^True ExistingClusterUnreachable: .*plain-0.plain:1: connection refused"))

		c.keepsServing(ctx, "joining", func() {
			c.edit(ctx, func(spec *druid.EtcdSpec) { spec.Etcd.BootstrapWithExistingCluster.ClientEndpoints = endpoints })
			c.awaitJoined(ctx)
		})

		c.change(ctx, "removing the old members", func() {
			c.edit(ctx, func(spec *druid.EtcdSpec) { spec.Etcd.BootstrapWithExistingCluster = nil })
		})
		Expect(c.condition(druid.ConditionBootstrappedWithExistingCluster)(ctx)).To(HavePrefix("True TakenOver"))
		c.keepsServing(ctx, "deleting the StatefulSet",
			func() { kind.Run(ctx, "kubectl", "-n", c.namespace, "delete", "statefulset/plain") })
		c.verify(ctx)
	})

	DescribeTable("gives the cluster back if the Etcd is deleted half-way",
		func(ctx SpecContext, cascade string) {
			c := besidePlain(ctx, "heir")
			c.submit(ctx, c.heir())
			c.awaitJoined(ctx)

			c.keepsServing(ctx, "deleting the Etcd", func() {
				c.shortKubectl(ctx, "delete", "etcd", c.name, "--cascade="+cascade, "--timeout=3m")
				Eventually(ctx, c.pods).Should(BeEmpty())
			})

			c.expectGivenBack(ctx)
		},
		Entry("in the background", "background"),
		Entry("in the foreground", "foreground"),
	)

	It("gives the cluster back if the Etcd's namespace is deleted half-way", func(ctx SpecContext) {
		c := besidePlain(ctx, "heir")
		guest := &cluster{namespace: kind.Namespace(ctx, api), name: c.name, addresses: c.addresses}

		etcd := c.heir()
		etcd.Spec.Etcd.BootstrapWithExistingCluster.ClientEndpoints = []string{"http://plain-0.plain." + c.namespace + ".svc:2379"}
		guest.submit(ctx, etcd)
		guest.awaitJoined(ctx)

		c.keepsServing(ctx, "deleting the namespace", func() {
			kind.Run(ctx, "kubectl", "delete", "namespace", guest.namespace, "--timeout=3m")
		})

		c.expectGivenBack(ctx)
	})
})
