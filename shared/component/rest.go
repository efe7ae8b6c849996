package component

import (
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type (
	workQueue   = workqueue.TypedRateLimitingInterface[reconcile.Request]
	rateLimiter = workqueue.TypedRateLimiter[reconcile.Request]
)

// restingQueue carries out Definition.Rest. A queue does not hand a resource out again before its pass is done, and
// merges the requests that come in meanwhile. So delaying Done gathers changes without holding up a worker.
type restingQueue struct {
	priorityqueue.PriorityQueue[reconcile.Request]
	rest time.Duration
}

func (q restingQueue) Done(request reconcile.Request) {
	time.AfterFunc(q.rest, func() { q.PriorityQueue.Done(request) })
}

// newQueue is nil, which selects controller-runtime's default, if there is no rest.
func newQueue(rest time.Duration) func(string, rateLimiter) workQueue {
	if rest == 0 {
		return nil
	}

	return func(controllerName string, limiter rateLimiter) workQueue {
		queue := priorityqueue.New(controllerName, func(options *priorityqueue.Opts[reconcile.Request]) {
			options.RateLimiter = limiter
		})

		return restingQueue{PriorityQueue: queue, rest: rest}
	}
}
