package testkit

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/shared/component"
)

// retained are the names in a picture of what rightly outlives the spec that asked for it.
func (w *World[R, S, M]) retained() []string {
	prefixes := []string{"PersistentVolumeClaim "}
	for _, step := range w.Define(w.Model, nil).Registry {
		part, _ := step.(component.Component[S])
		for _, kind := range part.Owns {
			if gvk, err := w.Client.GroupVersionKindFor(kind.Object); err == nil && kind.Retain {
				prefixes = append(prefixes, gvk.Kind+" ")
			}
		}
	}
	return prefixes
}

// searchCoalescedEdits makes a scenario's edits with no pass in between, or with too few to finish one,
// and expects what a fresh install of the last spec gives.
func searchCoalescedEdits[R component.Resource, S any, M Model](w *World[R, S, M], choose *chooser) (string, error) {
	const mostRoundsBetween = 12
	runs := 0
	for _, scenario := range w.suite.Scenarios {
		edits := slices.DeleteFunc(slices.Clone(scenario.Steps), func(step Step[R, M]) bool { return step.Edit == nil })
		if len(edits) < 2 {
			continue
		}
		last := edits[len(edits)-1]
		fresh := Scenario[R, M]{Name: scenario.Name + ", installed afresh", Objects: scenario.Objects, Resource: scenario.Resource.DeepCopyObject().(R)}
		for _, step := range edits {
			step.Edit(fresh.Resource)
		}
		expected, err := w.playAll(fresh)
		if err != nil {
			return "", err
		}
		for attempt := range 1 + choose.repeats() {
			runs++
			gaps := make([]int, len(edits)-1, len(edits))
			for i := range gaps {
				gaps[i] = min(attempt, 1) * choose.IntN(mostRoundsBetween)
			}
			found, err := w.hurry(scenario, edits, append(gaps, 0))
			if err == nil {
				err = found.without(w.retained()...).differenceFrom(expected[0].picture.without(w.retained()...))
			}
			if err != nil {
				return "", fmt.Errorf("scenario %q, step %q: with %v rounds between the edits, against a fresh install: %w", scenario.Name, last.Name, gaps, err)
			}
		}
	}
	if runs == 0 {
		return "", fmt.Errorf("none of the %d scenarios has two edits", len(w.suite.Scenarios))
	}
	return fmt.Sprintf("%d hurried runs", runs), nil
}

// hurry plays only so many rounds after each edit.
func (w *World[R, S, M]) hurry(scenario Scenario[R, M], edits []Step[R, M], rounds []int) (picture, error) {
	if _, err := w.playUntil(scenario, 1); err != nil {
		return nil, err
	}
	for i, step := range edits {
		if err := w.Edit(step.Edit); err != nil {
			return nil, err
		}
		for range rounds[i] {
			if _, err := w.Round(); err != nil {
				return nil, err
			}
		}
	}
	if err := w.converge(edits[len(edits)-1]); err != nil {
		return nil, err
	}
	return w.picture()
}

// sameSpec is the resource as its user would write it.
func (w *World[R, S, M]) sameSpec(resource R) (R, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(resource)
	if err != nil {
		return resource, err
	}
	return w.withSpec(resource.GetName(), content["spec"])
}

func (w *World[R, S, M]) withSpec(name string, spec any) (R, error) {
	resource := w.process.newResource().(R)
	err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(map[string]any{"spec": spec}, resource, true)
	resource.SetName(name)
	return resource, err
}
