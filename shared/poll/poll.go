// Package poll watches outside systems in the background, so that a reconcile never waits for one.
package poll

import (
	"cmp"
	"context"
	"reflect"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	// A worker is a parked goroutine, so there are enough for a hundred dead systems to delay no live one.
	workers = 256
	// One change tends to follow another, so polling is quick after one and slows down from there.
	quickest = 200 * time.Millisecond
)

// Sample is what a probe found.
type Sample[Target, Result any] struct {
	// Target is what was probed.
	Target Target
	Result Result
	// Taken is when the probe began: the result is no older than this.
	Taken time.Time
}

// Poller probes one target per resource, and has the resource reconciled when the result changes.
// It is a controller-runtime source, and polls only once its controller has started it.
type Poller[Target, Result any] struct {
	probe    func(context.Context, Target) Result
	deadline time.Duration

	mu      sync.Mutex
	entries map[types.NamespacedName]*entry[Target, Result]
	due     workqueue.TypedDelayingInterface[types.NamespacedName]
	changed func(types.NamespacedName)
}

type entry[Target, Result any] struct {
	target         Target
	pause, slowest time.Duration
	latest         *Sample[Target, Result]
}

// New returns a Poller whose probes end by the deadline. A probe reports failure in its result,
// which should hold nothing that differs on every call.
func New[Target, Result any](
	deadline time.Duration, probe func(context.Context, Target) Result,
) *Poller[Target, Result] {
	return &Poller[Target, Result]{
		probe:    probe,
		deadline: deadline,
		entries:  map[types.NamespacedName]*entry[Target, Result]{},
	}
}

// Track keeps the target polled at least once per period, and returns at once with the latest sample,
// or nil before the first. After the target has changed, that sample may still be of the earlier one.
func (p *Poller[Target, Result]) Track(
	key types.NamespacedName, target Target, period time.Duration,
) *Sample[Target, Result] {
	p.mu.Lock()
	defer p.mu.Unlock()

	e := p.entries[key]
	if e == nil {
		e = &entry[Target, Result]{}
		p.entries[key] = e
	} else if e.slowest == period && reflect.DeepEqual(e.target, target) {
		return e.latest
	}

	e.target = target
	e.slowest = period
	e.pause = quickest
	p.schedule(key, 0)

	return e.latest
}

// Refresh probes now and waits for the result. A destructive step decides on this, never on Track's.
func (p *Poller[Target, Result]) Refresh(ctx context.Context, key types.NamespacedName, target Target) Result {
	return p.take(ctx, key, target, true)
}

// Sweep probes every target once and waits, for a caller that drives the poller in place of Start. It
// returns the shortest period among them, within which the next sweep is due.
func (p *Poller[Target, Result]) Sweep(ctx context.Context) (due time.Duration) {
	p.mu.Lock()

	targets := map[types.NamespacedName]Target{}
	for key, e := range p.entries {
		targets[key] = e.target
		due = min(cmp.Or(due, e.slowest), e.slowest)
	}

	p.mu.Unlock()

	for key, target := range targets {
		p.take(ctx, key, target, false)
	}

	return due
}

// Forget stops polling for a resource.
func (p *Poller[Target, Result]) Forget(key types.NamespacedName) {
	p.mu.Lock()
	defer p.mu.Unlock()

	delete(p.entries, key)
}

// Start implements source.Source.
func (p *Poller[Target, Result]) Start(
	ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request],
) error {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.changed = func(key types.NamespacedName) { queue.Add(reconcile.Request{NamespacedName: key}) }
	p.due = workqueue.NewTypedDelayingQueue[types.NamespacedName]()
	context.AfterFunc(ctx, p.due.ShutDown)

	for key := range p.entries {
		p.due.Add(key)
	}

	for range workers {
		go p.work(ctx)
	}

	return nil
}

func (p *Poller[Target, Result]) work(ctx context.Context) {
	for {
		key, stopped := p.due.Get()
		if stopped {
			return
		}

		if target, tracked := p.target(key); tracked {
			p.take(ctx, key, target, false)
		}

		p.due.Done(key)
	}
}

func (p *Poller[Target, Result]) target(key types.NamespacedName) (target Target, tracked bool) {
	p.mu.Lock()
	defer p.mu.Unlock()

	if e := p.entries[key]; e != nil {
		return e.target, true
	}

	return target, false
}

func (p *Poller[Target, Result]) take(
	ctx context.Context, key types.NamespacedName, target Target, expectChange bool,
) Result {
	ctx, cancel := context.WithTimeout(ctx, p.deadline)
	defer cancel()

	sample := Sample[Target, Result]{Target: target, Taken: time.Now()}
	sample.Result = p.probe(ctx, target)

	p.mu.Lock()
	defer p.mu.Unlock()

	e := p.entries[key]
	if e == nil {
		return sample.Result
	}

	// A slow probe must not overwrite the result of one that began after it.
	if e.latest == nil || !sample.Taken.Before(e.latest.Taken) {
		if e.latest == nil || !reflect.DeepEqual(e.latest.Result, sample.Result) {
			expectChange = true

			if p.changed != nil {
				p.changed(key)
			}
		}

		e.latest = &sample
	}

	e.pause = min(e.pause*5/4, e.slowest)
	if expectChange {
		e.pause = quickest
	}

	p.schedule(key, max(e.pause, quickest))

	return sample.Result
}

func (p *Poller[Target, Result]) schedule(key types.NamespacedName, after time.Duration) {
	if p.due != nil {
		p.due.AddAfter(key, after)
	}
}
