package etcd_test

import (
	"context"
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func isReady(pod *corev1.Pod) bool {
	if pod.DeletionTimestamp != nil {
		return false
	}

	return slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
	})
}

// deletionLog follows the changes to a cluster's pods, and records their deletions.
type deletionLog struct {
	// latest has the last known state of each pod, by name.
	latest map[string]*corev1.Pod
	// order lists the pods in the order in which they were deleted.
	order []string
	// overlaps describes each deletion that came while a pod that was deleted earlier was not ready yet.
	overlaps []string
}

func (l *deletionLog) observe(pod *corev1.Pod) {
	previous := l.latest[pod.Name]
	wasTerminating := previous != nil && previous.DeletionTimestamp != nil

	if pod.DeletionTimestamp != nil && !wasTerminating {
		l.recordDeletion(pod.Name)
	}

	l.latest[pod.Name] = pod
}

func (l *deletionLog) recordDeletion(name string) {
	for _, earlier := range l.order {
		if earlier != name && !isReady(l.latest[earlier]) {
			l.overlaps = append(l.overlaps, fmt.Sprintf("%s was deleted before %s was back", name, earlier))
		}
	}

	l.order = append(l.order, name)
}

// watchPods watches the cluster's pods from this moment on.
func (c *testCluster) watchPods(ctx context.Context) watch.Interface {
	GinkgoHelper()

	var list corev1.PodList
	Expect(api.List(ctx, &list, c.selector()...)).To(Succeed())

	from := &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: list.ResourceVersion}}
	watcher, err := api.Watch(ctx, &corev1.PodList{}, append(c.selector(), from)...)
	Expect(err).NotTo(HaveOccurred())

	return watcher
}

// recordRestarts runs a step and returns the pods that were deleted during it, in order. It fails the spec if a
// pod was deleted before an earlier one was ready again.
func (c *testCluster) recordRestarts(ctx context.Context, step func()) []string {
	GinkgoHelper()

	watcher := c.watchPods(ctx)
	defer watcher.Stop()

	deletions := &deletionLog{latest: map[string]*corev1.Pod{}}
	done := make(chan struct{})

	go func() {
		defer close(done)

		for event := range watcher.ResultChan() {
			pod, isPod := event.Object.(*corev1.Pod)
			if isPod && event.Type != watch.Deleted {
				deletions.observe(pod)
			}
		}
	}()

	step()

	// The log may be read only after the goroutine has ended.
	watcher.Stop()
	<-done

	Expect(deletions.overlaps).To(BeEmpty())

	return deletions.order
}

// rollOut makes an edit that restarts every member, and returns the order in which they went.
func (c *testCluster) rollOut(ctx context.Context, text string, edit func(*druid.EtcdSpec)) []string {
	GinkgoHelper()

	order := c.recordRestarts(ctx, func() {
		c.changeWhileServing(ctx, text, func() { c.edit(ctx, edit) })
	})
	Expect(order).To(ConsistOf(c.podName(0), c.podName(1), c.podName(2)))

	return order
}

var _ = Describe("Rollouts", func() {
	It("restarts one member at a time, the leader last, through etcd 3.5, 3.6 and 3.7", func(ctx SpecContext) {
		cluster := createCluster(ctx, withVersion(etcd35))
		members := cluster.memberIDs(ctx)

		steps := []struct {
			text, version string
			edit          func(*druid.EtcdSpec)
		}{
			{text: "raising the quota", version: etcd35, edit: withQuota("300Mi")},
			{text: "upgrading to 3.6", version: etcd36, edit: withVersion(etcd36)},
			{text: "upgrading to 3.7", version: etcd37, edit: withVersion(etcd37)},
		}

		// Each step has another leader, so no fixed order passes.
		for leader, step := range steps {
			cluster.makeLeader(ctx, leader)

			order := cluster.rollOut(ctx, step.text, step.edit)
			Expect(order[2]).To(Equal(cluster.podName(leader)), "the leader goes last")

			for ordinal := range 3 {
				Eventually(ctx, cluster.memberStatus).WithArguments(ordinal).Should(HaveField("Version", step.version))
			}
		}

		Expect(cluster.memberIDs(ctx)).To(Equal(members))

		cluster.verifyHistory(ctx)
	})

	It("restarts an unhealthy member first", func(ctx SpecContext) {
		cluster := createCluster(ctx, withVersion(etcd37))
		cluster.makeLeader(ctx, 0)

		// Pick the follower that goes second when both are healthy, so that going first shows a difference.
		unhealthy := cluster.rollOut(ctx, "raising the quota", withQuota("300Mi"))[1]

		cluster.makeLeader(ctx, 0)

		cluster.whileServing(ctx, "freezing etcd in "+unhealthy, func() {
			kind.FreezeChildren(ctx, cluster.pod(ctx, unhealthy), "etcd")
			Eventually(ctx, cluster.condition(druid.ConditionAllMembersReady)).Should(HavePrefix("False"))
		})

		order := cluster.rollOut(ctx, "raising it again", withQuota("320Mi"))
		Expect(order).To(HaveExactElements(unhealthy, Not(BeEmpty()), cluster.podName(0)))

		cluster.verifyHistory(ctx)
	})

	It("stops a bad image at one member, says why, and recovers when it is reverted", func(ctx SpecContext) {
		cluster := createCluster(ctx)
		members := cluster.memberIDs(ctx)

		var stalled string
		order := cluster.recordRestarts(ctx, func() {
			cluster.whileServing(ctx, "naming an image that does not exist", func() {
				// The registry is the node itself, where nothing listens.
				cluster.edit(ctx, func(spec *druid.EtcdSpec) { spec.Etcd.Image = new("localhost:1/etcd:v" + etcd36) })
				Eventually(ctx, cluster.condition(druid.ConditionStalled)).Should(HavePrefix("True"))
				Consistently(ctx, cluster.condition(druid.ConditionReady)).Should(HavePrefix("True"))
				stalled = cluster.condition(druid.ConditionStalled)(ctx)
			})
		})

		Expect(order).To(HaveLen(1))
		Expect(stalled).To(And(ContainSubstring(order[0]), MatchRegexp("ErrImagePull|ImagePullBackOff")))
		AddReportEntry("Stalled", stalled)

		restarted := cluster.recordRestarts(ctx, func() {
			cluster.changeWhileServing(ctx, "reverting", func() {
				cluster.edit(ctx, func(spec *druid.EtcdSpec) { spec.Etcd.Image = nil })
			})
		})

		Expect(restarted).To(Equal(order))
		Expect(cluster.memberIDs(ctx)).To(Equal(members))

		cluster.verifyHistory(ctx)
	})
})
