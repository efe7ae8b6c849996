package component

import (
	"time"

	"github.com/go-logr/logr"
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
// The queue's metrics count the delay as work.
type restingQueue struct {
	priorityqueue.PriorityQueue[reconcile.Request]
	rest time.Duration
}

func (q restingQueue) Done(request reconcile.Request) {
	time.AfterFunc(q.rest, func() { q.PriorityQueue.Done(request) })
}

// newQueue is nil, which selects controller-runtime's default, if there is no rest.
func newQueue(rest time.Duration, logger logr.Logger) func(string, rateLimiter) workQueue {
	if rest == 0 {
		return nil
	}

	return func(controllerName string, limiter rateLimiter) workQueue {
		queue := priorityqueue.New(controllerName, func(options *priorityqueue.Opts[reconcile.Request]) {
			options.RateLimiter = limiter
			options.Log = logger.WithValues("controller", controllerName)
		})

		return restingQueue{PriorityQueue: queue, rest: rest}
	}
}
