package etcd_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/testenv"
)

var _ = Describe("Everyday use", func() {
	It("runs upstream's example as it is", func(ctx SpecContext) {
		manifest := filepath.Join(testenv.Reference(GinkgoTB()), "compat/examples/etcd-druid/druid_v1alpha1_etcd.yaml")
		c := newCluster(ctx, readManifest(manifest).Name)
		kind.Run(ctx, "kubectl", "-n", c.namespace, "apply", "-f", manifest)
		Eventually(ctx, c.condition(druid.ConditionReady)).Should(HavePrefix("True"))

		c.edit(ctx, admitNodePorts)
		c.startTraffic(ctx)

		By("writing and reading through the client Service")
		etcdctl := []string{"-n", c.namespace, "exec", c.podName(0), "-c", "etcd", "--", "etcdctl", "--endpoints", c.name + "-client:2379"}
		kind.Run(ctx, "kubectl", append(etcdctl, "put", "greeting", "hello")...)
		Expect(kind.Run(ctx, "kubectl", append(etcdctl, "get", "greeting", "--print-value-only")...)).To(Equal("hello"))
		c.verify(ctx)
	})

	It("keeps the volumes of a deleted Etcd, and resumes from them", func(ctx SpecContext) {
		c := create(ctx)
		claims := c.uids(ctx, "PersistentVolumeClaim")
		members := c.memberIDs(ctx)

		By("deleting the Etcd")
		c.delete(ctx)
		Expect(c.uids(ctx, "PersistentVolumeClaim")).To(Equal(claims))

		c.submit(ctx, example("etcd.yaml"))
		c.settle(ctx)
		Expect(c.memberIDs(ctx)).To(Equal(members))
		c.verify(ctx)
	})

	It("shows the status, and plans a change without making it", func(ctx SpecContext) {
		c := create(ctx)
		status := kind.Run(ctx, string(operator), "status", "-n", c.namespace, c.name)
		AddReportEntry("status", status)
		Expect(status).To(And(HavePrefix("Etcd %s/%s: ready", c.namespace, c.name), ContainSubstring("Ready=True")))

		for name := range c.memberIDs(ctx) {
			Expect(status).To(ContainSubstring(name))
		}

		plan := func(change func(*druid.EtcdSpec)) string {
			etcd := example("etcd.yaml")
			change(&etcd.Spec)
			manifest, err := yaml.Marshal(etcd)
			Expect(err).NotTo(HaveOccurred())
			path := filepath.Join(GinkgoT().TempDir(), "etcd.yaml")
			Expect(os.WriteFile(path, manifest, 0o600)).To(Succeed())

			return kind.Run(ctx, string(operator), "plan", "-n", c.namespace, "-f", path)
		}

		generation := c.get(ctx).Generation
		pods := c.uids(ctx, "Pod")
		Expect(plan(replicas(3))).To(ContainSubstring("no changes"))
		Expect(plan(replicas(5))).To(And(ContainSubstring("+  replicas: 5"), Not(ContainSubstring("restart"))))
		rollout := plan(quota("300Mi"))
		AddReportEntry("plan", rollout)
		Expect(rollout).To(And(ContainSubstring("quota-backend-bytes"), ContainSubstring("restart")))
		Expect(c.get(ctx).Generation).To(Equal(generation))
		Expect(c.uids(ctx, "Pod")).To(Equal(pods))
		c.verify(ctx)
	})
})
