package testkit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/progress"
)

const outsideSystem = "the outside system"

// searchMutations plays the scenarios again behind a webhook that injects containers and rewrites images.
// A resource that gives requests and limits must end as it does without the webhook. A resource whose pods are
// refused must say why.
func searchMutations[R component.Resource, S any, M Model](w *World[R, S, M], _ *chooser) (coverage string, err error) {
	var fitted []Scenario[R, M]
	var clean [][]stepResult

	for _, scenario := range w.suite.Scenarios {
		scenario = scenario.fitted(w.suite.Fit)

		results, err := w.playAll(scenario)
		if err != nil {
			return "", err
		}

		fitted = append(fitted, scenario)
		clean = append(clean, results)
	}

	control := &admissionControl{admin: w.Client, policy: noPolicy, inForce: map[string]policy{}}

	uninstall, err := control.install(w.ctx, w.Namespace, w.namespaces())
	if uninstall != nil {
		defer func() { err = errors.Join(err, uninstall()) }()
	}

	if err != nil {
		return "", err
	}

	for i, scenario := range fitted {
		if err := w.playMutated(control, scenario, clean[i]); err != nil {
			return "", err
		}
	}

	first := w.suite.Scenarios[0]
	refused := 0

	for _, strict := range []policy{withDefaults, noDefaults, noPods} {
		wasRefused, err := w.playRefused(control, first, strict)
		if err != nil {
			return "", first.at(0, fmt.Errorf("with %s: %w", strict.name, err))
		}

		if wasRefused {
			refused++
		}
	}

	return fmt.Sprintf("%d scenarios; without Fit, %d of 3 policies refuse a pod", len(fitted), refused), nil
}

// fitted returns the scenario with fit applied to its objects, and after each of its edits.
func (s Scenario[R, M]) fitted(fit func(client.Object)) Scenario[R, M] {
	if fit == nil {
		return s
	}

	s.Resource = s.Resource.DeepCopyObject().(R)
	fit(s.Resource)

	s.Objects = slices.Clone(s.Objects)
	for i, object := range s.Objects {
		s.Objects[i] = object.DeepCopyObject().(client.Object)
		fit(s.Objects[i])
	}

	s.Steps = slices.Clone(s.Steps)
	for i, step := range s.Steps {
		if step.Edit == nil {
			continue
		}

		s.Steps[i].Edit = func(resource R) {
			step.Edit(resource)
			fit(resource)
		}
	}

	return s
}

// namespaces selects those that are this world's.
func (w *World[R, S, M]) namespaces() *metav1.LabelSelector {
	if w.mirror.Everywhere {
		return &metav1.LabelSelector{}
	}

	return &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: w.Namespace}}
}

func (w *World[R, S, M]) resetBehind(control *admissionControl, inForce policy) error {
	if err := w.reset(); err != nil {
		return err
	}

	control.policy = inForce
	w.cluster.Admission = control

	return nil
}

func (w *World[R, S, M]) playMutated(control *admissionControl, scenario Scenario[R, M], clean []stepResult) error {
	if err := w.resetBehind(control, noDefaults); err != nil {
		return err
	}

	for index := range clean {
		if err := w.playMutatedStep(scenario, index, clean[index]); err != nil {
			return scenario.at(index, fmt.Errorf("with pods that come back changed: %w", err))
		}
	}

	return nil
}

// playMutatedStep compares only the outside system, since the objects differ by what was injected.
func (w *World[R, S, M]) playMutatedStep(scenario Scenario[R, M], index int, clean stepResult) error {
	mutated, err := w.play(scenario, index)

	// A refused pod explains any other failure, so it is reported first.
	if refusals := w.cluster.Refusals(); len(refusals) > 0 {
		return fmt.Errorf(
			"a pod is refused, although Suite.Fit has given the resource requests and limits: %s", refusals[0])
	}
	if err != nil {
		return err
	}

	expected := stateDump{outsideSystem: clean.state[outsideSystem]}
	found := stateDump{outsideSystem: mutated.state[outsideSystem]}

	return found.differenceFrom(expected)
}

// playRefused creates the resource under a policy that it may not meet. If a pod is refused, it expects the resource
// to say so, and to recover once the policy is lifted.
func (w *World[R, S, M]) playRefused(
	control *admissionControl, scenario Scenario[R, M], strict policy,
) (refused bool, err error) {
	// What the resource refers to is there before the policy is.
	if err := w.resetBehind(control, noPolicy); err != nil {
		return false, err
	}

	if err := w.begin(scenario, 0); err != nil {
		return false, err
	}

	control.policy = strict

	// A model may be busy for as long as it lacks a pod, so the rounds are counted and not settled.
	if err := w.playRounds(10); err != nil {
		return false, err
	}

	if len(w.cluster.Refusals()) == 0 {
		if err := w.Settle(); err != nil && len(w.cluster.Refusals()) == 0 {
			return false, err
		}
	}

	refused = len(w.cluster.Refusals()) > 0
	if refused {
		if err := w.expectStallFor(w.cluster.Refusals()); err != nil {
			return true, err
		}

		control.policy = noPolicy
	}

	return refused, w.converge(scenario.steps()[0])
}

func (w *World[R, S, M]) playRounds(rounds int) error {
	for range rounds {
		if _, err := w.Round(); err != nil {
			return err
		}
	}

	return nil
}

// expectStallFor accepts any of the operator's resources, since one may have its pods made by another.
func (w *World[R, S, M]) expectStallFor(refusals []string) error {
	w.Wait(time.Minute)

	if err := w.playRounds(3); err != nil {
		return err
	}

	now, err := w.mirror.Now(w.ctx)
	if err != nil {
		return err
	}

	var found []string

	for _, object := range now.All() {
		if progress.Check(object) != nil {
			continue
		}

		stalled := Condition(object, component.ConditionStalled)
		namesCause := slices.ContainsFunc(refusals, func(refusal string) bool {
			return strings.Contains(stalled, strings.TrimSuffix(refusal, "."))
		})

		if strings.HasPrefix(stalled, "True") && namesCause {
			return nil
		}

		found = append(found, stalled)
	}

	return fmt.Errorf(
		"a pod has been refused for a minute (%s), and no Stalled condition says so: %q", refusals[0], found)
}
