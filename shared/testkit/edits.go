package testkit

import (
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/shared/component"
)

// retained returns the name prefixes, in a dump, of the objects that outlive the spec that asked for them.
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

			gaps := make([]int, len(edits)-1)
			for i := range gaps {
				gaps[i] = choose.IntN(mostRoundsBetween)
			}

			// The first attempt gives the operator no pass at all between the edits.
			if attempt == 0 {
				clear(gaps)
			}

			if err := w.editQuickly(scenario, edits, gaps, expected[0].state); err != nil {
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

// editQuickly plays only the given number of rounds between each edit and the next, and then expects the dump.
func (w *World[R, S, M]) editQuickly(
	scenario Scenario[R, M], edits []Step[R, M], gaps []int, expected stateDump,
) error {
	if _, err := w.playUntil(scenario, 1); err != nil {
		return err
	}

	for i, step := range edits {
		if err := w.Edit(step.Edit); err != nil {
			return err
		}

		if i == len(gaps) {
			break
		}

		if err := w.playRounds(gaps[i]); err != nil {
			return err
		}
	}

	if err := w.converge(edits[len(edits)-1]); err != nil {
		return err
	}

	found, err := w.dumpState()
	if err != nil {
		return err
	}

	return w.differenceExceptRetained(found, expected)
}

func (w *World[R, S, M]) differenceExceptRetained(found, expected stateDump) error {
	retained := w.retained()

	return found.without(retained...).differenceFrom(expected.without(retained...))
}

// sameSpec returns a new resource with the same name and spec, as its user would write it.
func (w *World[R, S, M]) sameSpec(resource R) (R, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(resource)
	if err != nil {
		return resource, err
	}

	return w.withSpec(resource.GetName(), content["spec"])
}

func (w *World[R, S, M]) withSpec(name string, spec any) (R, error) {
	resource := w.process.newResource().(R)
	content := map[string]any{"spec": spec}

	err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(content, resource, true)
	if err != nil {
		return resource, err
	}

	resource.SetName(name)
	resource.SetAnnotations(maps.Clone(w.suite.Fields.Resource.GetAnnotations()))

	return resource, nil
}

// expectEditsRefused checks that the API server refuses to change each field of an immutable kind.
func (w *World[R, S, M]) expectEditsRefused() (string, error) {
	fields := w.suite.Fields.ByPath
	trial := &fieldTrial[R, S, M]{World: w}
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		base, err := trial.baseOf(fields[path])
		if err != nil {
			return "", err
		}

		if err := trial.ensureInstalled(base); err != nil {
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
