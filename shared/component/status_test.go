package component_test

import (
	"context"
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

func TestConditionsAndEventsFollowTheOutcome(t *testing.T) {
	var result outcome.Outcome
	h := newHarness(t, actionWithOutcome("gate", &result), pageComponent("a", "gate"))
	h.Expect(*h.site().Status.ObservedGeneration).To(BeEquivalentTo(-1))

	steps := []struct {
		result                      outcome.Outcome
		ready, reconciling, stalled string
		events                      []string
		next                        time.Duration
	}{
		{
			result:      outcome.Waiting("Busy", "soon").After(time.Second),
			ready:       "False Busy: soon",
			reconciling: "True Busy",
			stalled:     "False",
			next:        time.Second,
		},
		{
			result:      outcome.Blocked("Bad", "fix it"),
			ready:       "False Bad: fix it",
			reconciling: "False",
			stalled:     "True Bad: fix it",
			events:      []string{"Warning Bad gate: fix it"},
			next:        10 * time.Second,
		},
		{
			result:      outcome.Done(),
			ready:       "True",
			reconciling: "False",
			stalled:     "False",
			events:      []string{"Normal Ready site is ready"},
		},
	}

	for _, step := range steps {
		result = step.result
		next, err := h.tryPass()
		h.Expect(err).NotTo(HaveOccurred())
		h.Expect(next.RequeueAfter).To(Equal(step.next))

		h.Expect(h.condition("Ready")).To(HavePrefix(step.ready))
		h.Expect(h.condition("Reconciling")).To(HavePrefix(step.reconciling))
		h.Expect(h.condition("Stalled")).To(HavePrefix(step.stalled))
		h.Expect(*h.site().Status.ObservedGeneration).To(Equal(h.site().Generation))
		h.Expect(h.pass()).To(BeEmpty())

		for _, event := range step.events {
			h.Expect(h.events.Events).To(Receive(Equal(event)))
		}

		h.Expect(h.events.Events).NotTo(Receive())
	}

	h.Expect(h.site().Status.PendingSteps).To(BeEmpty())
}

func TestAWaitingComponentHoldsOnlyItsDependantsAndNoEdit(t *testing.T) {
	var readiness outcome.Outcome
	first := pageComponent("first")
	first.Ready = func(_ site, live []client.Object) outcome.Outcome {
		if live[0].(*corev1.ConfigMap).Data["page"] == "" {
			return outcome.Blocked("NoData", "the check was not given the applied child")
		}

		return readiness
	}

	ran := map[string]bool{}
	note := func(name string, needs, after []string) action {
		return action{
			Name:  name,
			Needs: needs,
			After: after,
			Run: func(context.Context, *component.Pass, site) (outcome.Outcome, error) {
				ran[name] = true
				return outcome.Done(), nil
			},
		}
	}

	h := newHarness(t, first, pageComponent("dependant", "first"), pageComponent("independent"),
		note("needs", []string{"first"}, nil), note("after", nil, []string{"first"}))

	readiness = outcome.Waiting("Starting", "not yet")
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "dependant")).To(BeNil())
	h.Expect(get[corev1.ConfigMap](h, "independent")).NotTo(BeNil())
	h.Expect(ran).To(Equal(map[string]bool{"after": true}))
	h.Expect(h.condition("Reconciling")).To(Equal("True Starting: not yet"))

	readiness = outcome.Done()
	h.pass()

	readiness = outcome.Waiting("Crashing", "again")
	h.setPage("cure")
	h.pass()

	for _, name := range []string{"first", "dependant"} {
		h.Expect(get[corev1.ConfigMap](h, name).Data).To(HaveKeyWithValue("page", "cure"))
	}
}

func TestAFailureIsReportedAndRetried(t *testing.T) {
	failure := errors.New("connection refused")
	h := newHarness(t, action{
		Name: "call",
		Run: func(context.Context, *component.Pass, site) (outcome.Outcome, error) {
			// The error must win over the outcome.
			return outcome.Done(), failure
		},
	}, pageComponent("a"))

	_, err := h.tryPass()
	h.Expect(err).To(MatchError(failure))
	h.Expect(h.condition("Reconciling")).To(Equal("True Failed: connection refused"))
	h.Expect(get[corev1.ConfigMap](h, "a")).NotTo(BeNil())
}

func TestAFailureToObserveRunsNoStep(t *testing.T) {
	h := newHarness(t, pageComponent("a"))
	failure := component.ErrNotObserved
	h.definition.Observe = func(context.Context, *component.View, site) (site, error) { return nil, failure }
	h.restart()
	h.Expect(h.pass()).To(Equal([]string{"PATCH websites/site"}))

	failure = errors.New("forbidden")
	_, err := h.tryPass()
	h.Expect(err).To(MatchError(failure))
	h.Expect(h.condition("Ready")).To(Equal("Unknown Failed: forbidden"))
	h.Expect(get[corev1.ConfigMap](h, "a")).To(BeNil())
}

func TestSuspendingStopsTheStepsButNotStatusOrDeletion(t *testing.T) {
	h := newHarness(t, pageComponent("a"))
	h.definition.Suspended = func(s site) bool { return s.Spec.Page == "suspend" }
	h.definition.Status = func(_, s site, _ component.Report) []metav1.Condition {
		return []metav1.Condition{component.Condition("Own", true, "Seen", s.Spec.Page)}
	}
	h.restart()
	h.pass()

	h.setPage("suspend")
	h.Expect(h.pass()).To(Equal([]string{"PUT websites/site/status"}))
	h.Expect(h.condition("Own")).To(Equal("True Seen: suspend"))
	h.Expect(h.condition("Reconciling")).To(HavePrefix("False Suspended"))
	h.Expect(*h.site().Status.ObservedGeneration).To(BeNumerically("<", h.site().Generation))

	h.delete(h.site())
	h.pass()
	h.Expect(h.site()).To(BeNil())
}

func TestLaterStepsSeeARecordInTheSamePass(t *testing.T) {
	var seen []string
	h := newHarness(t,
		action{
			Name: "record",
			Run: func(ctx context.Context, pass *component.Pass, s site) (outcome.Outcome, error) {
				if s.Annotations["intent"] == s.Spec.Page {
					return outcome.Done(), nil
				}

				if err := pass.Record(ctx, map[string]string{"intent": s.Spec.Page}); err != nil {
					return outcome.Outcome{}, err
				}

				return outcome.Done(), nil
			},
		},
		action{
			Name: "act",
			Run: func(_ context.Context, _ *component.Pass, s site) (outcome.Outcome, error) {
				seen = append(seen, s.Annotations["intent"])
				return outcome.Done(), nil
			},
		})

	h.pass()
	h.Expect(seen).To(Equal([]string{"one"}))

	h.setPage("two")
	stale := h.site()
	h.setPage("three")
	h.cache.frozen = []client.Object{stale}
	h.pass()
	h.Expect(h.site().Annotations).To(HaveKeyWithValue("intent", "one"), "nothing is recorded from a stale resource")
	h.Expect(seen).To(HaveLen(1))
}

func TestRegistryMistakesAreFoundAtStartUp(t *testing.T) {
	done := &outcome.Outcome{}
	held := pageComponent("held")
	held.HeldBy = "a"

	expanding := pageComponent("expanding")
	expanding.Owns[0].ExpandVolumes = true

	mistakes := map[string]component.Registry[site]{
		`"a" needs "b", which is not registered before it`: {pageComponent("a", "b"), pageComponent("b", "a")},
		`"a" has a name that is taken`:                     {pageComponent("a"), actionWithOutcome("a", done)},
		`"A b" has a bad name`:                             {actionWithOutcome("A b", done)},
		`"a" has no Run`:                                   {action{Name: "a"}},
		`"a" needs both Render and Owns`:                   {siteComponent{Name: "a"}},
		`is held by "a", which is not an action`:           {pageComponent("a"), held},
		"ExpandVolumes on a kind other than StatefulSet":   {expanding},
	}

	for problem, registry := range mistakes {
		NewWithT(t).Expect(registry.Check()).To(MatchError(ContainSubstring(problem)))
	}
}

func TestUnsupportedFieldsAreAConditionAndAWarning(t *testing.T) {
	h := newHarness(t)
	h.definition.Unsupported = func(resource, _ site) unsupported.Fields {
		return unsupported.Find(resource, []unsupported.Rule{{Path: "spec.expose", Reason: "there is no Service"}})
	}
	h.restart()

	h.pass()
	h.Expect(h.condition(component.ConditionFieldsSupported)).To(HavePrefix("True AllSupported"))

	h.editSpec(func(s *spec) { s.Expose = true })
	h.pass()

	const sentence = "unsupported, since there is no Service: spec.expose"
	h.Expect(h.condition(component.ConditionFieldsSupported)).To(Equal("False UnsupportedFields: " + sentence))
	h.Expect(h.definition.Plan(h.ctx, h.admin, h.site())).To(HaveField("Warnings", ConsistOf(sentence)))
}

func TestAKindMayHoldItsObservedGenerationBack(t *testing.T) {
	h := newHarness(t)
	h.definition.Status = func(resource, _ site, _ component.Report) []metav1.Condition {
		resource.Status.ObservedGeneration = new(int64(0))
		return nil
	}
	h.restart()

	h.pass()

	h.Expect(h.site().Status.ObservedGeneration).To(HaveValue(BeZero()))
}
