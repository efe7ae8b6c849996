package component

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/quartet-operators/quartet/shared/poll"
)

// Poller is a *poll.Poller of any types.
type Poller interface {
	source.Source
	Forget(client.ObjectKey)
	Sweep(context.Context) time.Duration
}

var errUndeclaredPoller = errors.New("a poller must be listed in Definition.Pollers, or nothing starts it")

// Sample has the target polled at least once per period, and returns the latest sample of exactly this target.
// Until there is one it fails with ErrNotObserved, which Observe should return.
//
// Polling goes on for as long as each observation asks for a sample. The render and plan commands never poll, so
// for them the sample is nil.
func Sample[Target, Result any](
	view *View, poller *poll.Poller[Target, Result], target Target, period time.Duration,
) (*poll.Sample[Target, Result], error) {
	sample, err := LatestSample(view, poller, target, period)
	if err != nil || view.Mode != Reconciling {
		return nil, err
	}

	if sample == nil || !reflect.DeepEqual(sample.Target, target) {
		return nil, ErrNotObserved
	}

	return sample, nil
}

// LatestSample is Sample for a target that changes often, such as a set of pods. It does not wait: the sample may
// be of an earlier target, and is nil before the first probe has ended.
func LatestSample[Target, Result any](
	view *View, poller *poll.Poller[Target, Result], target Target, period time.Duration,
) (*poll.Sample[Target, Result], error) {
	if view.Mode != Reconciling {
		return nil, nil
	}

	if !slices.Contains(view.pollers, Poller(poller)) {
		return nil, errUndeclaredPoller
	}

	view.sampled.Insert(poller)

	return poller.Track(view.resource, target, period), nil
}

// stopUnusedPollers ends the polling that earlier observations of the resource asked for, and this one did not.
func (h *history) stopUnusedPollers(view *View) {
	for poller := range h.sampled.Difference(view.sampled) {
		poller.Forget(view.resource)
	}

	h.sampled = view.sampled
}

// rememberPollers is for an observation that was cut short. It may not have reached every poller, so none is stopped.
func (h *history) rememberPollers(view *View) {
	h.sampled = view.sampled.Union(h.sampled)
}
