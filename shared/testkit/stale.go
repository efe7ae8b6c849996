package testkit

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

const snapshotsPerHistory = 4

// moment is the world as it once was, some time after one of the operator's writes.
type moment struct {
	after   string
	objects kubesim.Snapshot
}

// searchStaleReads gives the operator caches that have gone back in time, and caches that fall behind.
func searchStaleReads[R component.Resource, S any, M Model](w *World[R, S, M], choose *chooser) (string, error) {
	var moments, lags int
	for _, scenario := range someScenarios(choose, w.suite.Scenarios) {
		clean, replayed, err := w.replayHistory(scenario, choose)
		if err != nil {
			return "", err
		}

		moments += replayed

		for range choose.repeats() {
			lags++

			lag := func() error { return w.lag(choose) }
			if err := w.playDisturbed(scenario, clean, "caches that lag", lag); err != nil {
				return "", err
			}
		}
	}

	return fmt.Sprintf("%d past moments in 3 mixtures each, and %d runs with lagging caches", moments, lags), nil
}

// lag lets each kind's cache catch up only now and then, so that the operator misses even its own writes.
func (w *World[R, S, M]) lag(choose *chooser) error {
	behind, err := w.mirror.Now(w.ctx)
	if err != nil {
		return err
	}

	w.process.cache.stale = &behind
	defer func() { w.process.cache.stale = nil }()

	catchesUp := func(schema.GroupVersionKind) bool { return choose.IntN(2) == 0 }

	for range 2 * stormRounds {
		now, err := w.mirror.Now(w.ctx)
		if err != nil {
			return err
		}

		behind = behind.Mix(now, catchesUp)

		if _, err := w.Round(); err != nil {
			return err
		}
	}

	return nil
}

// replayHistory plays a scenario, then deletes its resource and creates it again. At both ends, it starts
// operators whose caches are stuck at earlier moments, as after failing over to a lagging API server.
func (w *World[R, S, M]) replayHistory(
	scenario Scenario[R, M], choose *chooser,
) (clean []stepResult, replays int, err error) {
	if err := w.reset(); err != nil {
		return nil, 0, err
	}

	var history []moment
	var lastAlive R
	w.journal.observer = func(now kubesim.Snapshot) error {
		if len(history) == 0 || now.Versions() != history[len(history)-1].objects.Versions() {
			lastWrite := fmt.Sprintf("write %d %v", len(w.journal.writes), w.journal.last(1))
			history = append(history, moment{after: lastWrite, objects: now})
		}

		resources := kubesim.OfType[R](now)
		if len(resources) > 0 && resources[0].GetDeletionTimestamp() == nil {
			lastAlive = resources[0]
		}

		return nil
	}

	steps := scenario.steps()
	last := steps[len(steps)-1]

	clean, err = w.playSteps(scenario, len(steps))
	if err != nil {
		return nil, 0, err
	}

	explain := func(when string, bug error) error {
		return scenario.at(len(steps)-1, fmt.Errorf("%s: %w", when, bug))
	}

	atTheEnd, err := w.replaySome(history, choose)
	if err != nil {
		return nil, 0, explain("at the end", err)
	}

	const afterRecreating = "after deleting the resource and creating it again"

	if err := w.recreate(lastAlive, last, scenario.Once); err != nil {
		return nil, 0, explain(afterRecreating, err)
	}

	afterwards, err := w.replaySome(history, choose)
	if err != nil {
		return nil, 0, explain(afterRecreating, err)
	}

	return clean, atTheEnd + afterwards, nil
}

// replaySome replays a sample of the moments, and returns how many.
func (w *World[R, S, M]) replaySome(history []moment, choose *chooser) (int, error) {
	sample := some(choose, history, snapshotsPerHistory)

	for _, past := range sample {
		if err := w.replay(past); err != nil {
			return 0, err
		}
	}

	return len(sample), nil
}

func (w *World[R, S, M]) recreate(resource R, last Step[R, M], once bool) error {
	if !last.Delete {
		if err := w.deleteResource(); err != nil {
			return err
		}

		if err := w.converge(Step[R, M]{Delete: true}); err != nil {
			return err
		}
	}

	fresh, err := w.sameSpec(resource)
	if err != nil {
		return err
	}

	if err := w.Create(fresh); err != nil {
		return err
	}

	return w.converge(Step[R, M]{Stalls: last.Stalls || once})
}

// replay starts operators whose caches show an earlier moment: for every kind, for the resource alone, and for all
// but the resource.
func (w *World[R, S, M]) replay(past moment) error {
	own, err := w.Client.GroupVersionKindFor(w.process.newResource())
	if err != nil {
		return err
	}

	present, err := w.mirror.Now(w.ctx)
	if err != nil {
		return err
	}

	for _, mixture := range []struct {
		name    string
		isStale func(schema.GroupVersionKind) bool
	}{
		{"everything", func(schema.GroupVersionKind) bool { return true }},
		{"the resource", func(kind schema.GroupVersionKind) bool { return kind == own }},
		{"all but the resource", func(kind schema.GroupVersionKind) bool { return kind != own }},
	} {
		if err := w.reconcileStale(present.Mix(past.objects, mixture.isStale)); err != nil {
			return fmt.Errorf("with a cache that shows %s as after %s: %w", mixture.name, past.after, err)
		}
	}

	return nil
}

func (w *World[R, S, M]) reconcileStale(stale kubesim.Snapshot) error {
	before, err := w.dumpState()
	if err != nil {
		return err
	}

	if err := w.Restart(); err != nil {
		return err
	}

	effects := len(w.journal.effects)

	w.process.cache.stale = &stale
	for range 2 {
		if err := w.reconcile(); err != nil {
			return err
		}
	}

	w.process.cache.stale = nil
	if err := w.Settle(); err != nil {
		return err
	}

	// The world was at rest, so nothing had to be deleted, and the outside system needed nothing.
	isCreation := func(effect string) bool { return strings.HasPrefix(effect, "create ") }

	harmful := slices.DeleteFunc(slices.Clone(w.journal.effects[effects:]), isCreation)
	if len(harmful) > 0 {
		return fmt.Errorf("it did this: %s", strings.Join(harmful, "; "))
	}

	after, err := w.dumpState()
	if err != nil {
		return err
	}

	return after.differenceFrom(before)
}
