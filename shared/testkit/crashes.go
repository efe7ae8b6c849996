package testkit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quartet-operators/quartet/shared/component"
)

// pointsPerScenario is the sample of an ordinary test run.
const pointsPerScenario = 2

// point is one write of a clean run.
type point struct{ step, write int }

// searchCrashes crashes the operator after each write, and expects the clean run's end.
func searchCrashes[R component.Resource, S any, M Model](w *World[R, S, M], choose *chooser) (string, error) {
	return w.searchWrites(choose, crash, "crashing after", func(_, _ ending) error { return nil })
}

// searchLostReplies fails each write after it has succeeded, and expects no effect to be repeated either.
func searchLostReplies[R component.Resource, S any, M Model](w *World[R, S, M], choose *chooser) (string, error) {
	return w.searchWrites(choose, loseReply, "losing the reply to", func(clean, disturbed ending) error {
		for _, effect := range disturbed.effects {
			times := occurrences(disturbed.effects, effect)
			expected := occurrences(clean.effects, effect)
			if times > max(expected, 1) {
				return fmt.Errorf("%q happened %d times, and %d in the clean run", effect, times, expected)
			}
		}

		return nil
	})
}

func (w *World[R, S, M]) searchWrites(
	choose *chooser, injected fault, verb string, judge func(clean, disturbed ending) error,
) (string, error) {
	var tried, total int
	scenarios := someScenarios(choose, w.suite.Scenarios)
	for _, scenario := range scenarios {
		clean, err := w.playAll(scenario)
		if err != nil {
			return "", err
		}

		var points []point
		for step := scenario.firstSearched(); step < len(clean); step++ {
			for write := range clean[step].writes {
				points = append(points, point{step, write})
			}
		}

		total += len(points)

		for _, at := range some(choose, points, pointsPerScenario) {
			tried++
			expected := clean[at.step]
			disturbed, err := w.playWithFault(scenario, at, injected)
			if err == nil {
				err = errors.Join(judge(expected, disturbed), disturbed.picture.differenceFrom(expected.picture))
			}

			if err != nil {
				return "", scenario.at(at.step, fmt.Errorf("%s write %d (%s): %w", verb, at.write+1, expected.writes[at.write], err))
			}
		}
	}

	return fmt.Sprintf("%d of %d writes, in %d scenarios", tried, total, len(scenarios)), nil
}

func (w *World[R, S, M]) playWithFault(scenario Scenario[R, M], at point, injected fault) (ending, error) {
	if _, err := w.playUntil(scenario, at.step); err != nil {
		return ending{}, err
	}

	target := len(w.journal.writes) + at.write
	w.journal.faults = func(index int) fault {
		if index == target {
			return injected
		}

		return none
	}

	result, err := w.play(scenario, at.step)
	if err == nil && len(result.writes) <= at.write {
		err = fmt.Errorf(
			"this run made only %d writes, so the operator or its model is not deterministic", len(result.writes))
	}

	return result, err
}

func occurrences(items []string, item string) int {
	return len(slices.DeleteFunc(slices.Clone(items), func(other string) bool { return other != item }))
}
