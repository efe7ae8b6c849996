package etcd_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func (c *testCluster) beProtected() OmegaMatcher {
	return MatchError(ContainSubstring("belongs to Etcd " + c.name))
}

// awaitProtection waits until the webhook refuses to delete the StatefulSet.
func (c *testCluster) awaitProtection(ctx context.Context) {
	GinkgoHelper()

	Eventually(ctx, c.tryKubectl).WithArguments("delete", "statefulset", c.name, "--dry-run=server").
		Should(c.beProtected())
}

// children lists the objects that the operator has created in the namespace.
func (c *testCluster) children(ctx context.Context) string {
	GinkgoHelper()

	return c.kubectl(ctx, "get",
		"statefulsets,services,configmaps,serviceaccounts,poddisruptionbudgets",
		"--selector", "app.kubernetes.io/managed-by=etcd-druid", "-o", "name")
}

// createProtectedCluster makes a cluster of one, in a namespace that the spec may delete.
func createProtectedCluster(ctx context.Context) *testCluster {
	GinkgoHelper()

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "e2e-"}}
	Expect(api.Create(ctx, namespace)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) { Expect(client.IgnoreNotFound(api.Delete(ctx, namespace))).To(Succeed()) })

	etcd := exampleEtcd("etcd.yaml")
	etcd.Spec.Replicas = 1

	cluster := &testCluster{namespace: namespace.Name, name: etcd.Name}
	cluster.createEtcd(ctx, etcd)
	Eventually(ctx, cluster.condition(druid.ConditionAllMembersReady)).Should(HavePrefix("True"))
	cluster.awaitProtection(ctx)

	return cluster
}

var _ = Describe("Component protection", func() {
	It("refuses changes by hand until it is lifted, and admits an eviction", func(ctx SpecContext) {
		cluster := createCluster(ctx)
		cluster.awaitProtection(ctx)

		Expect(cluster.tryKubectl(ctx, "scale", "statefulset", cluster.name, "--replicas=0")).To(cluster.beProtected())
		Expect(cluster.tryKubectl(ctx, "rollout", "restart", "statefulset/"+cluster.name)).To(cluster.beProtected())
		Expect(cluster.tryKubectl(ctx, "delete", "service", cluster.name+"-peer")).To(cluster.beProtected())

		cluster.changeWhileServing(ctx, "evicting a member, as a drain does", func() {
			pod := cluster.pod(ctx, cluster.podName(1))
			Eventually(ctx, func() error { return api.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{}) }).
				Should(Succeed())
			Eventually(ctx, cluster.uids).WithArguments("Pod").
				Should(HaveKeyWithValue(pod.Name, Not(BeEquivalentTo(pod.UID))))
		})

		Expect(cluster.tryKubectl(ctx, "annotate", "etcd", cluster.name, druid.DisableProtectionAnnotation+"=true")).
			To(Succeed())
		Expect(cluster.tryKubectl(ctx, "delete", "poddisruptionbudget", cluster.name, "--wait=false")).To(Succeed())
		Eventually(ctx, cluster.children).Should(ContainSubstring("poddisruptionbudget"))

		cluster.verifyHistory(ctx)
	})

	DescribeTable("lets the garbage collector finish",
		func(ctx SpecContext, cascade string) {
			cluster := createProtectedCluster(ctx)
			Expect(cluster.tryKubectl(ctx, "delete", "etcd", cluster.name, "--cascade="+cascade, "--timeout=3m")).
				To(Succeed())

			if cascade == "orphan" {
				Expect(cluster.tryKubectl(ctx, "delete", "statefulset", cluster.name)).To(Succeed())
			} else {
				Eventually(ctx, cluster.children).Should(BeEmpty())
			}
		},
		Entry("in the foreground", "foreground"),
		Entry("in the background", "background"),
		Entry("orphaning", "orphan"),
	)

	It("lets a namespace be deleted", func(ctx SpecContext) {
		cluster := createProtectedCluster(ctx)
		Expect(cluster.tryKubectl(ctx, "delete", "namespace", cluster.namespace, "--timeout=3m")).To(Succeed())
	})

	It("refuses nothing while the operator is down, and comes back without its keys", Serial, func(ctx SpecContext) {
		cluster := createProtectedCluster(ctx)

		start := operator.Stop(ctx, api)
		Expect(cluster.tryKubectl(ctx, "delete", "poddisruptionbudget", cluster.name)).To(Succeed())
		kind.Kubectl(ctx, string(operator), "delete", "secret", string(operator)+"-webhook")

		start(ctx)
		cluster.awaitProtection(ctx)
		Eventually(ctx, cluster.children).Should(ContainSubstring("poddisruptionbudget"))
	})
})
