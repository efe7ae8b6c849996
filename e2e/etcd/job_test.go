package etcd_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

var _ = It(
	"An application reads back what it wrote, after a member is lost",
	Label("job", "smoke"), func(ctx SpecContext) {
		c := create(ctx)
		leader := c.podName(0)
		service := "--endpoints=" + c.name + "-client:2379"

		etcdctl := func(pod string, args ...string) string {
			GinkgoHelper()
			return kind.Run(ctx, "kubectl",
				append([]string{"-n", c.namespace, "exec", pod, "-c", "etcd", "--", "etcdctl"}, args...)...)
		}

		By("writing through the client Service")
		etcdctl(c.podName(1), service, "put", "order", "paid")

		c.elect(ctx, 0)
		c.survives(ctx, "destroying the pod and the volume", leader, c.deleteClaim)

		By("reading through the Service, and from the new member's own copy")
		Expect(etcdctl(c.podName(1), service, "get", "order", "--print-value-only")).To(Equal("paid"))
		Expect(etcdctl(leader, "get", "order", "--print-value-only", "--consistency=s")).To(Equal("paid"))
		c.verify(ctx)
	})
