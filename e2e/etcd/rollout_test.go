package etcd_test

import (
	"context"
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func quota(size string) func(*druid.EtcdSpec) {
	return func(spec *druid.EtcdSpec) { spec.Etcd.Quota = new(resource.MustParse(size)) }
}

func image(release string) string { return "gcr.io/etcd-development/etcd:v" + release }

func version(release string) func(*druid.EtcdSpec) {
	return func(spec *druid.EtcdSpec) { spec.Etcd.Image = new(image(release)) }
}

func isReady(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// restarts runs a step and returns the pods that were deleted during it, in order. It fails if one
// was deleted before the one before it was back and ready.
func (c *cluster) restarts(ctx context.Context, step func()) (order []string) {
	GinkgoHelper()
	var list corev1.PodList
	Expect(api.List(ctx, &list, c.selector()...)).To(Succeed())
	from := &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: list.ResourceVersion}}
	watcher, err := api.Watch(ctx, &corev1.PodList{}, append(c.selector(), from)...)
	Expect(err).NotTo(HaveOccurred())
	defer watcher.Stop()

	var overlaps []string
	done := make(chan struct{})
	go func() {
		defer close(done)

		latest := map[string]*corev1.Pod{}
		for event := range watcher.ResultChan() {
			pod, ok := event.Object.(*corev1.Pod)
			if !ok || event.Type == watch.Deleted {
				continue
			}

			before := latest[pod.Name]
			if pod.DeletionTimestamp != nil && (before == nil || before.DeletionTimestamp == nil) {
				for _, earlier := range order {
					if earlier != pod.Name && !isReady(latest[earlier]) {
						overlaps = append(overlaps, fmt.Sprintf("%s was deleted before %s was back", pod.Name, earlier))
					}
				}

				order = append(order, pod.Name)
			}

			latest[pod.Name] = pod
		}
	}()

	step()
	watcher.Stop()
	<-done
	Expect(overlaps).To(BeEmpty())

	return order
}

// roll makes an edit that restarts every member, and returns the order in which they went.
func (c *cluster) roll(ctx context.Context, text string, edit func(*druid.EtcdSpec)) []string {
	GinkgoHelper()
	order := c.restarts(ctx, func() { c.change(ctx, text, func() { c.edit(ctx, edit) }) })
	Expect(order).To(ConsistOf(c.podName(0), c.podName(1), c.podName(2)))

	return order
}

var _ = Describe("Rollouts", func() {
	It("restarts one member at a time, the leader last, through etcd 3.5, 3.6 and 3.7", func(ctx SpecContext) {
		c := create(ctx, version(etcd35))
		members := c.memberIDs(ctx)

		// Each step has another leader, so no fixed order passes.
		for leader, step := range []struct {
			text, version string
			edit          func(*druid.EtcdSpec)
		}{
			{"raising the quota", etcd35, quota("300Mi")},
			{"upgrading to 3.6", etcd36, version(etcd36)},
			{"upgrading to 3.7", etcd37, version(etcd37)},
		} {
			c.elect(ctx, leader)
			Expect(c.roll(ctx, step.text, step.edit)[2]).To(Equal(c.podName(leader)), "the leader goes last")

			for ordinal := range 3 {
				Eventually(ctx, c.memberStatus).WithArguments(ordinal).Should(HaveField("Version", step.version))
			}
		}

		Expect(c.memberIDs(ctx)).To(Equal(members))
		c.verify(ctx)
	})

	It("restarts an unhealthy member first", func(ctx SpecContext) {
		c := create(ctx, version(etcd37))
		c.elect(ctx, 0)

		// The follower that goes second when both are well.
		sick := c.roll(ctx, "raising the quota", quota("300Mi"))[1]

		c.elect(ctx, 0)

		c.keepsServing(ctx, "freezing etcd in "+sick, func() {
			kind.FreezeChildren(ctx, c.pod(ctx, sick), "etcd")
			Eventually(ctx, c.condition(druid.ConditionAllMembersReady)).Should(HavePrefix("False"))
		})

		Expect(c.roll(ctx, "raising it again", quota("320Mi"))).
			To(HaveExactElements(sick, Not(BeEmpty()), c.podName(0)))
		c.verify(ctx)
	})

	It("stops a bad image at one member, says why, and recovers when it is reverted", func(ctx SpecContext) {
		c := create(ctx)
		members := c.memberIDs(ctx)

		var stalled string
		order := c.restarts(ctx, func() {
			c.keepsServing(ctx, "naming an image that does not exist", func() {
				// The registry is the node itself, where nothing listens.
				c.edit(ctx, func(spec *druid.EtcdSpec) { spec.Etcd.Image = new("localhost:1/etcd:v" + etcd36) })
				Eventually(ctx, c.condition(druid.ConditionStalled)).Should(HavePrefix("True"))
				Consistently(ctx, c.condition(druid.ConditionReady)).Should(HavePrefix("True"))
				stalled = c.condition(druid.ConditionStalled)(ctx)
			})
		})

		Expect(order).To(HaveLen(1))
		Expect(stalled).To(And(ContainSubstring(order[0]), MatchRegexp("ErrImagePull|ImagePullBackOff")))
		AddReportEntry("Stalled", stalled)

		Expect(c.restarts(ctx, func() {
			c.change(ctx, "reverting", func() { c.edit(ctx, func(spec *druid.EtcdSpec) { spec.Etcd.Image = nil }) })
		})).To(Equal(order))
		Expect(c.memberIDs(ctx)).To(Equal(members))
		c.verify(ctx)
	})
})
