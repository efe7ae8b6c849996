package etcd_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It(
	"An application reads back what it wrote, after a member is lost",
	Label("job", "smoke"), func(ctx SpecContext) {
		cluster := createCluster(ctx)
		leader := cluster.podName(0)
		service := "--endpoints=" + cluster.name + "-client:2379"

		etcdctl := func(pod string, args ...string) string {
			GinkgoHelper()

			exec := []string{"exec", pod, "-c", "etcd", "--", "etcdctl"}

			return cluster.kubectl(ctx, append(exec, args...)...)
		}

		By("writing through the client Service")
		etcdctl(cluster.podName(1), service, "put", "order", "paid")

		cluster.makeLeader(ctx, 0)
		cluster.expectReplaced(ctx, "destroying the pod and the volume", leader, cluster.deleteClaim)

		By("reading through the Service, and from the new member's own copy")
		Expect(etcdctl(cluster.podName(1), service, "get", "order", "--print-value-only")).To(Equal("paid"))
		Expect(etcdctl(leader, "get", "order", "--print-value-only", "--consistency=s")).To(Equal("paid"))

		cluster.verifyHistory(ctx)
	})
