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
		cluster := newCluster(ctx, readManifest(manifest).Name)
		cluster.kubectl(ctx, "apply", "-f", manifest)
		Eventually(ctx, cluster.condition(druid.ConditionReady)).Should(HavePrefix("True"))

		cluster.edit(ctx, admitNodePorts)
		cluster.startTraffic(ctx)

		By("writing and reading through the client Service")
		service := cluster.name + "-client:2379"
		etcdctl := []string{"exec", cluster.podName(0), "-c", "etcd", "--", "etcdctl", "--endpoints", service}
		cluster.kubectl(ctx, append(etcdctl, "put", "greeting", "hello")...)
		Expect(cluster.kubectl(ctx, append(etcdctl, "get", "greeting", "--print-value-only")...)).To(Equal("hello"))

		cluster.verifyHistory(ctx)
	})

	It("keeps the volumes of a deleted Etcd, and resumes from them", func(ctx SpecContext) {
		cluster := createCluster(ctx)
		claims := cluster.uids(ctx, "PersistentVolumeClaim")
		members := cluster.memberIDs(ctx)

		By("deleting the Etcd")
		cluster.deleteEtcd(ctx)
		Expect(cluster.uids(ctx, "PersistentVolumeClaim")).To(Equal(claims))

		cluster.createEtcd(ctx, exampleEtcd("etcd.yaml"))
		cluster.awaitSettled(ctx)
		Expect(cluster.memberIDs(ctx)).To(Equal(members))

		cluster.verifyHistory(ctx)
	})

	It("shows the status, and plans a change without making it", func(ctx SpecContext) {
		cluster := createCluster(ctx)

		status := kind.Run(ctx, string(operator), "status", "-n", cluster.namespace, cluster.name)
		AddReportEntry("status", status)
		Expect(status).
			To(And(HavePrefix("Etcd %s/%s: ready", cluster.namespace, cluster.name), ContainSubstring("Ready=True")))

		for name := range cluster.memberIDs(ctx) {
			Expect(status).To(ContainSubstring(name))
		}

		plan := func(change func(*druid.EtcdSpec)) string {
			etcd := exampleEtcd("etcd.yaml")
			change(&etcd.Spec)

			manifest, err := yaml.Marshal(etcd)
			Expect(err).NotTo(HaveOccurred())

			path := filepath.Join(GinkgoT().TempDir(), "etcd.yaml")
			Expect(os.WriteFile(path, manifest, 0o600)).To(Succeed())

			return kind.Run(ctx, string(operator), "plan", "-n", cluster.namespace, "-f", path)
		}

		generation := cluster.getEtcd(ctx).Generation
		pods := cluster.uids(ctx, "Pod")

		Expect(plan(withReplicas(3))).To(ContainSubstring("no changes"))
		Expect(plan(withReplicas(5))).To(And(ContainSubstring("+  replicas: 5"), Not(ContainSubstring("restart"))))

		rollout := plan(withQuota("300Mi"))
		AddReportEntry("plan", rollout)
		Expect(rollout).To(And(ContainSubstring("quota-backend-bytes"), ContainSubstring("restart")))

		Expect(cluster.getEtcd(ctx).Generation).To(Equal(generation))
		Expect(cluster.uids(ctx, "Pod")).To(Equal(pods))

		cluster.verifyHistory(ctx)
	})
})
