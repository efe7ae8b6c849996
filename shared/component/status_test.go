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
	h := newHarness(t, gate("gate", &result), page("a", "gate"))
	h.Expect(*h.site().Status.ObservedGeneration).To(BeEquivalentTo(-1))

	for _, step := range []struct {
		result                      outcome.Outcome
		ready, reconciling, stalled string
		events                      []string
		next                        time.Duration
	}{
		{outcome.Waiting("Busy", "soon").After(time.Second), "False Busy: soon", "True Busy", "False", nil, time.Second},
		{outcome.Blocked("Bad", "fix it"), "False Bad: fix it", "False", "True Bad: fix it", []string{"Warning Bad gate: fix it"}, 10 * time.Second},
		{outcome.Done(), "True", "False", "False", []string{"Normal Ready site is ready"}, 0},
	} {
		result = step.result
		next, err := h.try()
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
	first := page("first")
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

	h := newHarness(t, first, page("dependant", "first"), page("independent"),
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
			return outcome.Done(), failure
		},
	}, page("a"))

	_, err := h.try()
	h.Expect(err).To(MatchError(failure))
	h.Expect(h.condition("Reconciling")).To(Equal("True Failed: connection refused"))
	h.Expect(get[corev1.ConfigMap](h, "a")).NotTo(BeNil())
}

func TestAFailureToObserveRunsNoStep(t *testing.T) {
	h := newHarness(t, page("a"))
	failure := component.ErrNotObserved
	h.definition.Observe = func(context.Context, *component.View, site) (site, error) { return nil, failure }
	h.restart()
	h.Expect(h.pass()).To(Equal([]string{"PATCH websites/site"}))

	failure = errors.New("forbidden")
	_, err := h.try()
	h.Expect(err).To(MatchError(failure))
	h.Expect(h.condition("Ready")).To(Equal("Unknown Failed: forbidden"))
	h.Expect(get[corev1.ConfigMap](h, "a")).To(BeNil())
}

func TestSuspendingStopsTheStepsButNotStatusOrDeletion(t *testing.T) {
	h := newHarness(t, page("a"))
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
	held := page("held")
	expanding := page("expanding")
	held.HeldBy = "a"
	expanding.Owns[0].ExpandVolumes = true
	for problem, registry := range map[string]component.Registry[site]{
		`"a" needs "b", which is not registered before it`: {page("a", "b"), page("b", "a")},
		`"a" has a name that is taken`:                     {page("a"), gate("a", done)},
		`"A b" has a bad name`:                             {gate("A b", done)},
		`"a" has no Run`:                                   {action{Name: "a"}},
		`"a" needs both Render and Owns`:                   {part{Name: "a"}},
		`is held by "a", which is not an action`:           {page("a"), held},
		"ExpandVolumes on a kind other than StatefulSet":   {expanding},
	} {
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
