package etcd_test

import (
	"context"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

// timeToReady applies a manifest in a new namespace, and measures the time until all three members are ready. It
// then deletes them, so that they do not slow the next measurement.
func timeToReady(ctx context.Context, manifest, object string) time.Duration {
	GinkgoHelper()

	namespace := kind.CreateNamespace(ctx, api)
	kubectl := func(args ...string) { kind.Kubectl(ctx, namespace, args...) }

	start := time.Now()
	kubectl("create", "-f", manifest)
	kubectl("wait", object, "--for", "jsonpath={.status.readyReplicas}=3", "--timeout=3m")
	kubectl("wait", "pods", "--all", "--for", "condition=Ready", "--timeout=3m")
	elapsed := time.Since(start)

	kubectl("delete", "-f", manifest)
	kubectl("wait", "pods", "--all", "--for", "delete", "--timeout=3m")

	return elapsed.Round(100 * time.Millisecond)
}

// median returns the middle one of an odd number of durations.
func median(durations []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(durations))

	return sorted[len(sorted)/2]
}

var _ = Describe("Start-up", Serial, Label("bench"), func() {
	It("takes at most 1.3 times as long as a plain StatefulSet", func(ctx SpecContext) {
		// Provisioning the volumes takes most of the time, and varies by seconds.
		const rounds = 9

		var plain, ours []time.Duration
		for range rounds {
			plain = append(plain, timeToReady(ctx, kind.Path("e2e/etcd/testdata/plain.yaml"), "statefulset/plain"))
			ours = append(ours, timeToReady(ctx, kind.Path("etcd-druid/examples/etcd.yaml"), "etcd/demo"))
		}

		ratio := median(ours).Seconds() / median(plain).Seconds()
		AddReportEntry("Until three members are ready", fmt.Sprintf(
			"Etcd %v, plain StatefulSet %v: ratio of medians %.2f", ours, plain, ratio))
		Expect(ratio).To(BeNumerically("<=", 1.3))
	})
})
