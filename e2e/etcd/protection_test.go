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

func (c *cluster) byHand(ctx context.Context, args ...string) error {
	_, err := kind.Try(ctx, "kubectl", append([]string{"-n", c.namespace}, args...)...)
	return err
}

func (c *cluster) beProtected() OmegaMatcher {
	return MatchError(ContainSubstring("belongs to Etcd " + c.name))
}

func (c *cluster) awaitProtection(ctx context.Context) {
	GinkgoHelper()
	Eventually(ctx, c.byHand).WithArguments("delete", "statefulset", c.name, "--dry-run=server").Should(c.beProtected())
}

func (c *cluster) children(ctx context.Context) string {
	GinkgoHelper()
	return kind.Run(ctx, "kubectl", "-n", c.namespace, "get",
		"statefulsets,services,configmaps,serviceaccounts,poddisruptionbudgets",
		"--selector", "app.kubernetes.io/managed-by=etcd-druid", "-o", "name")
}

// protectedMember makes a cluster of one, in a namespace that the spec may delete.
func protectedMember(ctx context.Context) *cluster {
	GinkgoHelper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "e2e-"}}
	Expect(api.Create(ctx, namespace)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) { Expect(client.IgnoreNotFound(api.Delete(ctx, namespace))).To(Succeed()) })
	etcd := example("etcd.yaml")
	etcd.Spec.Replicas = 1
	c := &cluster{namespace: namespace.Name, name: etcd.Name}
	c.submit(ctx, etcd)
	Eventually(ctx, c.condition(druid.ConditionAllMembersReady)).Should(HavePrefix("True"))
	c.awaitProtection(ctx)

	return c
}

var _ = Describe("Component protection", func() {
	It("refuses changes by hand until it is lifted, and admits an eviction", func(ctx SpecContext) {
		c := create(ctx)
		c.awaitProtection(ctx)
		Expect(c.byHand(ctx, "scale", "statefulset", c.name, "--replicas=0")).To(c.beProtected())
		Expect(c.byHand(ctx, "rollout", "restart", "statefulset/"+c.name)).To(c.beProtected())
		Expect(c.byHand(ctx, "delete", "service", c.name+"-peer")).To(c.beProtected())

		c.change(ctx, "evicting a member, as a drain does", func() {
			pod := c.pod(ctx, c.podName(1))
			Eventually(ctx, func() error { return api.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{}) }).
				Should(Succeed())
			Eventually(ctx, c.uids).WithArguments("Pod").
				Should(HaveKeyWithValue(pod.Name, Not(BeEquivalentTo(pod.UID))))
		})

		Expect(c.byHand(ctx, "annotate", "etcd", c.name, druid.DisableProtectionAnnotation+"=true")).To(Succeed())
		Expect(c.byHand(ctx, "delete", "poddisruptionbudget", c.name, "--wait=false")).To(Succeed())
		Eventually(ctx, c.children).Should(ContainSubstring("poddisruptionbudget"))
		c.verify(ctx)
	})

	DescribeTable("lets the garbage collector finish", func(ctx SpecContext, cascade string) {
		c := protectedMember(ctx)
		Expect(c.byHand(ctx, "delete", "etcd", c.name, "--cascade="+cascade, "--timeout=3m")).To(Succeed())

		if cascade == "orphan" {
			Expect(c.byHand(ctx, "delete", "statefulset", c.name)).To(Succeed())
		} else {
			Eventually(ctx, c.children).Should(BeEmpty())
		}
	}, Entry("in the foreground", "foreground"), Entry("in the background", "background"), Entry("orphaning", "orphan"))

	It("lets a namespace be deleted", func(ctx SpecContext) {
		c := protectedMember(ctx)
		Expect(c.byHand(ctx, "delete", "namespace", c.namespace, "--timeout=3m")).To(Succeed())
	})

	It("refuses nothing while the operator is down, and comes back without its keys", Serial, func(ctx SpecContext) {
		c := protectedMember(ctx)
		start := operator.Stop(ctx, api)
		Expect(c.byHand(ctx, "delete", "poddisruptionbudget", c.name)).To(Succeed())
		kind.Run(ctx, "kubectl", "-n", string(operator), "delete", "secret", string(operator)+"-webhook")
		start(ctx)
		c.awaitProtection(ctx)
		Eventually(ctx, c.children).Should(ContainSubstring("poddisruptionbudget"))
	})
})
