package poll_test

import (
	"context"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quartet-operators/quartet/shared/poll"
)

const deadline = 3 * time.Second

var key = types.NamespacedName{Name: "a"}

// queue counts the passes that a poller asks for.
type queue struct {
	workqueue.TypedRateLimitingInterface[reconcile.Request]
	added atomic.Int32
}

func (q *queue) Add(reconcile.Request) { q.added.Add(1) }

// start starts a poller with that probe. The queue counts the passes that the poller asks for.
func start(t *testing.T, probe func(context.Context, string) string) (*WithT, *poll.Poller[string, string], *queue) {
	g := NewWithT(t)
	poller := poll.New(deadline, probe)
	passes := &queue{}
	g.Expect(poller.Start(t.Context(), passes)).To(Succeed())

	return g, poller, passes
}

func TestOnlyAChangeStartsAPassAndPollingSlowsDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var probes atomic.Int32
		var health atomic.Value
		health.Store("up")

		g, poller, passes := start(t, func(context.Context, string) string {
			probes.Add(1)
			return health.Load().(string)
		})

		g.Expect(poller.Track(key, "target", 10*time.Second)).To(BeNil())

		// In the first minute the poller slows down to its interval. Only the second minute is counted.
		time.Sleep(time.Minute)
		probes.Store(0)
		time.Sleep(time.Minute)

		g.Expect(probes.Load()).To(BeEquivalentTo(6))
		g.Expect(passes.added.Load()).To(BeEquivalentTo(1))

		health.Store("down")
		time.Sleep(10 * time.Second)
		synctest.Wait()

		sample := poller.Track(key, "target", 10*time.Second)
		g.Expect(sample.Result).To(Equal("down"))
		g.Expect(sample.Taken).To(BeTemporally("~", time.Now(), 10*time.Second))
		g.Expect(passes.added.Load()).To(BeEquivalentTo(2))

		poller.Forget(key)
		probes.Store(0)
		time.Sleep(time.Minute)
		g.Expect(probes.Load()).To(BeZero())
	})
}

func TestUnreachableSystemsHoldUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, poller, _ := start(t, func(ctx context.Context, target string) string {
			if target == "dead" {
				<-ctx.Done()
			}

			return target
		})

		for i := range 100 {
			poller.Track(types.NamespacedName{Name: strconv.Itoa(i)}, "dead", time.Second)
		}

		for _, target := range []string{"alive", "moved"} {
			poller.Track(key, target, time.Hour)
			synctest.Wait()
			g.Expect(poller.Track(key, target, time.Hour).Result).To(Equal(target))
		}

		began := time.Now()
		poller.Refresh(t.Context(), key, "dead")
		g.Expect(time.Since(began)).To(Equal(deadline))
	})
}

func TestASlowProbeDoesNotOverwriteAFreshOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, poller, _ := start(t, func(_ context.Context, target string) string {
			if target == "old" {
				time.Sleep(2 * time.Second)
			}

			return target
		})

		poller.Track(key, "old", time.Hour)
		time.Sleep(time.Second)

		g.Expect(poller.Refresh(t.Context(), key, "fresh")).To(Equal("fresh"))
		time.Sleep(time.Second)
		synctest.Wait()
		g.Expect(poller.Track(key, "old", time.Hour).Result).To(Equal("fresh"))

		poller.Forget(key)
		time.Sleep(deadline)
	})
}
