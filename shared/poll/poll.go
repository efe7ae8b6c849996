// Package poll probes outside systems in the background, so that a reconcile never waits for one.
//
// An operator makes a Poller with a probe function, lists it in component.Definition.Pollers, and reads results with
// component.Sample. The package makes no call of its own: only the probe function does I/O.
package poll

import (
	"context"
	"reflect"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	// A worker is only a goroutine. There are so many that a hundred unreachable systems delay no other.
	workers = 256
	// One change tends to follow another, so polling is quick after one and slows down from there.
	shortestPause = 200 * time.Millisecond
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
	target Target
	// pause is the time until the next probe. It grows from shortestPause to the period.
	pause  time.Duration
	period time.Duration
	latest *Sample[Target, Result]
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

// Track keeps the target polled at least once per period, and returns at once with the latest sample, or nil before
// the first. After the target has changed, that sample may still be of the earlier one.
//
// In Observe, use component.Sample. Track is for polling that an action starts; end that with Forget.
func (p *Poller[Target, Result]) Track(
	key types.NamespacedName, target Target, period time.Duration,
) *Sample[Target, Result] {
	p.mu.Lock()
	defer p.mu.Unlock()

	tracked := p.entries[key]
	if tracked != nil && tracked.period == period && reflect.DeepEqual(tracked.target, target) {
		return tracked.latest
	}

	if tracked == nil {
		tracked = &entry[Target, Result]{}
		p.entries[key] = tracked
	}

	tracked.target = target
	tracked.period = period
	tracked.pause = shortestPause
	p.schedule(key, 0)

	return tracked.latest
}

// Refresh probes now and waits for the result. A destructive step must decide on this, never on a stored sample.
func (p *Poller[Target, Result]) Refresh(ctx context.Context, key types.NamespacedName, target Target) Result {
	sample := p.takeSample(ctx, target)

	// The caller is about to change the system, so polling speeds up even if the result is the same.
	p.store(key, sample, expectChange)

	return sample.Result
}

// Sweep probes every target once and waits. The test kit calls it in place of Start, so that a test decides when
// probes happen. It returns the shortest period among the targets, or zero if there are none.
func (p *Poller[Target, Result]) Sweep(ctx context.Context) time.Duration {
	targets := map[types.NamespacedName]Target{}

	var shortest time.Duration

	p.mu.Lock()
	for key, tracked := range p.entries {
		targets[key] = tracked.target
		if shortest == 0 || tracked.period < shortest {
			shortest = tracked.period
		}
	}
	p.mu.Unlock()

	for key, target := range targets {
		p.store(key, p.takeSample(ctx, target), expectNothing)
	}

	return shortest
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
			p.store(key, p.takeSample(ctx, target), expectNothing)
		}

		p.due.Done(key)
	}
}

func (p *Poller[Target, Result]) target(key types.NamespacedName) (target Target, isTracked bool) {
	p.mu.Lock()
	defer p.mu.Unlock()

	tracked := p.entries[key]
	if tracked == nil {
		return target, false
	}

	return tracked.target, true
}

func (p *Poller[Target, Result]) takeSample(ctx context.Context, target Target) Sample[Target, Result] {
	ctx, cancel := context.WithTimeout(ctx, p.deadline)
	defer cancel()

	began := time.Now()
	result := p.probe(ctx, target)

	return Sample[Target, Result]{Target: target, Result: result, Taken: began}
}

// expectation says whether the system is about to change.
type expectation bool

const (
	expectChange  expectation = true
	expectNothing expectation = false
)

// store keeps a sample, starts a pass if its result is new, and schedules the next probe.
func (p *Poller[Target, Result]) store(key types.NamespacedName, sample Sample[Target, Result], expected expectation) {
	p.mu.Lock()
	defer p.mu.Unlock()

	tracked := p.entries[key]
	if tracked == nil {
		return
	}

	hasChanged := tracked.update(sample)
	if hasChanged && p.changed != nil {
		p.changed(key)
	}

	tracked.pause = min(tracked.pause*5/4, tracked.period)
	if hasChanged || expected == expectChange {
		tracked.pause = shortestPause
	}

	p.schedule(key, max(tracked.pause, shortestPause))
}

// update makes the sample the latest, and reports whether its result is new.
func (e *entry[Target, Result]) update(sample Sample[Target, Result]) bool {
	previous := e.latest

	// A slow probe must not overwrite the result of one that began after it.
	if previous != nil && sample.Taken.Before(previous.Taken) {
		return false
	}

	e.latest = &sample

	return previous == nil || !reflect.DeepEqual(previous.Result, sample.Result)
}

func (p *Poller[Target, Result]) schedule(key types.NamespacedName, after time.Duration) {
	if p.due != nil {
		p.due.AddAfter(key, after)
	}
}
