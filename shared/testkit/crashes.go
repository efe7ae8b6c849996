package testkit

import (
	"errors"
	"fmt"

	"github.com/quartet-operators/quartet/shared/component"
)

// pointsPerScenario is how many points an ordinary test run tries. A soak tries all.
const pointsPerScenario = 2

// point is one write of a clean run, at which a fault can be injected.
type point struct {
	step  int
	write int
}

// searchCrashes crashes the operator after each write, and expects the clean run's end.
func searchCrashes[R component.Resource, S any, M Model](w *World[R, S, M], choose *chooser) (string, error) {
	return w.searchWrites(choose, crash, "crashing after", func(_, _ stepResult) error { return nil })
}

// searchLostReplies fails each write after it has succeeded, and expects no effect to be repeated either.
func searchLostReplies[R component.Resource, S any, M Model](w *World[R, S, M], choose *chooser) (string, error) {
	return w.searchWrites(choose, loseReply, "losing the reply to", func(clean, disturbed stepResult) error {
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

// searchWrites injects one fault at each chosen write. judge adds a check to the comparison with the clean run.
func (w *World[R, S, M]) searchWrites(
	choose *chooser, injected fault, verb string, judge func(clean, disturbed stepResult) error,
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
				points = append(points, point{step: step, write: write})
			}
		}

		total += len(points)

		for _, at := range some(choose, points, pointsPerScenario) {
			tried++
			expected := clean[at.step]
			explain := func(bug error) error {
				where := fmt.Sprintf("%s write %d (%s)", verb, at.write+1, expected.writes[at.write])
				return scenario.at(at.step, fmt.Errorf("%s: %w", where, bug))
			}

			disturbed, err := w.playWithFault(scenario, at, injected)
			if err != nil {
				return "", explain(err)
			}

			difference := disturbed.state.differenceFrom(expected.state)
			if bug := errors.Join(judge(expected, disturbed), difference); bug != nil {
				return "", explain(bug)
			}
		}
	}

	return fmt.Sprintf("%d of %d writes, in %d scenarios", tried, total, len(scenarios)), nil
}

func (w *World[R, S, M]) playWithFault(scenario Scenario[R, M], at point, injected fault) (stepResult, error) {
	if _, err := w.playUntil(scenario, at.step); err != nil {
		return stepResult{}, err
	}

	target := len(w.journal.writes) + at.write
	w.journal.faults = func(index int) fault {
		if index == target {
			return injected
		}

		return noFault
	}

	result, err := w.play(scenario, at.step)
	if err != nil {
		return stepResult{}, err
	}

	if len(result.writes) <= at.write {
		return stepResult{}, fmt.Errorf(
			"this run made only %d writes, so the operator or its model is not deterministic", len(result.writes))
	}

	return result, nil
}

func occurrences(items []string, item string) int {
	count := 0

	for _, other := range items {
		if other == item {
			count++
		}
	}

	return count
}
