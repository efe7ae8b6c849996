package testkit

import (
	"errors"
	"fmt"
	"slices"
)

// ending is how one step of a scenario went.
type ending struct {
	picture         picture
	writes, effects []string
}

// steps are the scenario's own, after its creation.
func (s Scenario[R, M]) steps() []Step[R, M] {
	return slices.Concat([]Step[R, M]{{Name: "create", Stalls: s.Stalls}}, s.Steps)
}

// firstSearched is the index in steps of the first that gets faults.
func (s Scenario[R, M]) firstSearched() int { return min(len(s.Steps), 1) }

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
func (w *World[R, S, M]) play(scenario Scenario[R, M], index int) (result ending, err error) {
	writes := len(w.journal.writes)
	effects := len(w.journal.effects)

	if err = w.begin(scenario, index); err == nil {
		err = w.converge(scenario.steps()[index])
	}

	if err == nil {
		result.picture, err = w.picture()
	}

	result.writes = w.journal.writes[writes:]
	result.effects = w.journal.effects[effects:]

	return result, err
}

// playUntil starts afresh, and runs the steps before the given one with no faults.
func (w *World[R, S, M]) playUntil(scenario Scenario[R, M], end int) ([]ending, error) {
	if err := w.reset(); err != nil {
		return nil, err
	}

	return w.playSteps(scenario, end)
}

func (w *World[R, S, M]) playSteps(scenario Scenario[R, M], end int) (endings []ending, err error) {
	for index := range end {
		result, err := w.play(scenario, index)
		if err != nil {
			return nil, scenario.at(index, fmt.Errorf("with no fault: %w", err))
		}

		endings = append(endings, result)
	}

	return endings, nil
}

// playAll is the scenario's clean run.
func (w *World[R, S, M]) playAll(scenario Scenario[R, M]) ([]ending, error) {
	return w.playUntil(scenario, len(scenario.steps()))
}

// playDisturbed runs the trouble at the start of each searched step, and expects the clean run's endings after it.
func (w *World[R, S, M]) playDisturbed(
	scenario Scenario[R, M], clean []ending, name string, trouble func() error,
) error {
	if _, err := w.playUntil(scenario, scenario.firstSearched()); err != nil {
		return err
	}

	for index := scenario.firstSearched(); index < len(clean); index++ {
		err := w.begin(scenario, index)
		if err == nil {
			err = trouble()
		}

		if err == nil {
			err = w.converge(scenario.steps()[index])
		}

		var found picture
		if err == nil {
			found, err = w.picture()
		}

		if err == nil {
			err = found.differenceFrom(clean[index].picture)
		}

		if err != nil {
			return scenario.at(index, fmt.Errorf("with %s: %w", name, err))
		}
	}

	return nil
}
