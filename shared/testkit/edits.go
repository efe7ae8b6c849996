package testkit

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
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

	if w.suite.Immutable {
		return w.expectEditsRefused()
	}

	runs := 0
	for _, scenario := range w.suite.Scenarios {
		edits := slices.DeleteFunc(slices.Clone(scenario.Steps), func(step Step[R, M]) bool { return step.Edit == nil })
		if len(edits) < 2 {
			continue
		}

		last := edits[len(edits)-1]
		fresh := Scenario[R, M]{
			Name:     scenario.Name + ", installed afresh",
			Objects:  scenario.Objects,
			Given:    scenario.Given,
			Stalls:   last.Stalls,
			Resource: scenario.Resource.DeepCopyObject().(R),
		}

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
				return "", fmt.Errorf(
					"scenario %q, step %q: with %v rounds between the edits, against a fresh install: %w",
					scenario.Name, last.Name, gaps, err)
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
	resource.SetAnnotations(maps.Clone(w.suite.Fields.Resource.GetAnnotations()))

	return resource, err
}

// expectEditsRefused holds an immutable kind to its word, with the first value of each field.
func (w *World[R, S, M]) expectEditsRefused() (string, error) {
	fields := w.suite.Fields.ByPath
	trial := &fieldTrial[R, S, M]{World: w}
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		base, err := trial.baseOf(fields[path])
		if err == nil && !reflect.DeepEqual(base, trial.installed) {
			err = trial.install(base)
		}

		if err != nil {
			return "", err
		}

		edited, err := withValue(base, path, fields[path].Values[0])
		if err != nil {
			return "", err
		}
		if !apierrors.IsInvalid(w.replaceSpec(edited)) {
			return "", fmt.Errorf(
				"the spec is said to be immutable, but the API server does not refuse an edit of %s", path)
		}
	}

	return fmt.Sprintf("edits of all %d fields are refused", len(fields)), nil
}
