package testkit

import (
	"errors"
	"fmt"
	"slices"
)

// stepResult is how one step of a scenario went.
type stepResult struct {
	state   stateDump
	writes  []string
	effects []string
}

// steps returns the creation of the resource, and then the scenario's own steps.
func (s Scenario[R, M]) steps() []Step[R, M] {
	return slices.Concat([]Step[R, M]{{Name: "create", Stalls: s.Stalls}}, s.Steps)
}

// firstSearched is the index in steps of the first that gets faults.
func (s Scenario[R, M]) firstSearched() int { return min(len(s.Steps), 1) }

// at adds the scenario's and the step's name to an error.
func (s Scenario[R, M]) at(step int, err error) error {
	if err == nil {
		return nil
	}

	return fmt.Errorf("scenario %q, step %q: %w", s.Name, s.steps()[step].Name, err)
}

// begin does what the step says, and leaves the operator to notice.
func (w *World[R, S, M]) begin(scenario Scenario[R, M], index int) error {
	step := scenario.steps()[index]
	switch {
	case index == 0:
		return w.createGiven(scenario.Given, scenario.Resource, scenario.Objects)
	case step.Edit != nil:
		return w.Edit(step.Edit)
	case step.Disturb != nil:
		step.Disturb(w.Model)
		return nil
	case step.Delete:
		return w.deleteResource()
	}

	return errors.New("the step has none of Edit, Disturb and Delete")
}

func (w *World[R, S, M]) deleteResource() error {
	resource, err := w.Resource()
	if err != nil {
		return err
	}

	return w.Client.Delete(w.ctx, resource)
}

// play runs one step to its end.
func (w *World[R, S, M]) play(scenario Scenario[R, M], index int) (stepResult, error) {
	return w.playWith(scenario, index, func() error { return nil })
}

// playWith is play with a disturbance between the step's start and the time in which the operator may settle.
func (w *World[R, S, M]) playWith(scenario Scenario[R, M], index int, disturb func() error) (stepResult, error) {
	earlierWrites := len(w.journal.writes)
	earlierEffects := len(w.journal.effects)

	if err := w.begin(scenario, index); err != nil {
		return stepResult{}, err
	}

	if err := disturb(); err != nil {
		return stepResult{}, err
	}

	if err := w.converge(scenario.steps()[index]); err != nil {
		return stepResult{}, err
	}

	found, err := w.dumpState()
	if err != nil {
		return stepResult{}, err
	}

	return stepResult{
		state:   found,
		writes:  w.journal.writes[earlierWrites:],
		effects: w.journal.effects[earlierEffects:],
	}, nil
}

// playUntil starts afresh, and runs the steps before the given one with no faults.
func (w *World[R, S, M]) playUntil(scenario Scenario[R, M], end int) ([]stepResult, error) {
	if err := w.reset(); err != nil {
		return nil, err
	}

	return w.playSteps(scenario, end)
}

func (w *World[R, S, M]) playSteps(scenario Scenario[R, M], end int) (results []stepResult, err error) {
	for index := range end {
		result, err := w.play(scenario, index)
		if err != nil {
			return nil, scenario.at(index, fmt.Errorf("with no fault: %w", err))
		}

		results = append(results, result)
	}

	return results, nil
}

// playAll is the scenario's clean run.
func (w *World[R, S, M]) playAll(scenario Scenario[R, M]) ([]stepResult, error) {
	return w.playUntil(scenario, len(scenario.steps()))
}

// playDisturbed calls disturb at the start of each searched step, and expects each to end as in the clean run.
func (w *World[R, S, M]) playDisturbed(
	scenario Scenario[R, M], clean []stepResult, name string, disturb func() error,
) error {
	if _, err := w.playUntil(scenario, scenario.firstSearched()); err != nil {
		return err
	}

	for index := scenario.firstSearched(); index < len(clean); index++ {
		disturbed, err := w.playWith(scenario, index, disturb)
		if err != nil {
			return scenario.at(index, fmt.Errorf("with %s: %w", name, err))
		}

		if err := disturbed.state.differenceFrom(clean[index].state); err != nil {
			return scenario.at(index, fmt.Errorf("with %s: %w", name, err))
		}
	}

	return nil
}
