package component_test

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// publisher is a guarded action whose step is to publish the site's page. The page "published" needs no step.
type publisher struct {
	component.Guarded[site, string]

	// freshPage is the page that Refresh finds.
	freshPage string
	refreshes int
	published []string
}

func newPublisher(freshPage string) *publisher {
	p := &publisher{freshPage: freshPage}

	p.Decide = func(state site) outcome.Decision[string] {
		if state.Spec.Page == "published" {
			return outcome.Decision[string]{}
		}

		return outcome.Decision[string]{Step: &state.Spec.Page}
	}

	p.Refresh = func(_ context.Context, _ *component.Pass, state site) (site, error) {
		p.refreshes++
		fresh := state.DeepCopy()
		fresh.Spec.Page = p.freshPage

		return fresh, nil
	}

	p.Act = func(
		_ context.Context, _ *component.Pass, _ site, decision outcome.Decision[string],
	) (outcome.Outcome, error) {
		p.published = append(p.published, *decision.Step)
		return outcome.Done(), nil
	}

	return p
}

// harness returns a harness that runs the publisher, and then a component that needs it. That component shows
// whether the publisher counted as done.
func (p *publisher) harness(t *testing.T) *harness {
	return newHarness(t, action{Name: "publish", Run: p.Run}, pageComponent("after", "publish"))
}

func TestAGuardedStepIsTakenWhenBothLooksCallForIt(t *testing.T) {
	p := newPublisher("one")
	h := p.harness(t)

	h.pass()

	h.Expect(p.published).To(Equal([]string{"one"}))
	h.Expect(get[corev1.ConfigMap](h, "after")).NotTo(BeNil())
}

func TestAGuardedActionAtRestDoesNotLookAgain(t *testing.T) {
	p := newPublisher("one")
	h := p.harness(t)
	h.setPage("published")

	h.pass()

	h.Expect(p.refreshes).To(BeZero())
	h.Expect(p.published).To(BeEmpty())
}

func TestAGuardedActionWaitsWhenTheFreshLookDisagrees(t *testing.T) {
	for _, freshPage := range []string{"two", "published"} {
		p := newPublisher(freshPage)
		h := p.harness(t)

		h.pass()

		h.Expect(p.published).To(BeEmpty(), freshPage)
		h.Expect(get[corev1.ConfigMap](h, "after")).To(BeNil(), freshPage)
		h.Expect(h.condition(component.ConditionReconciling)).To(HavePrefix("True Rechecking"))
	}
}

func TestStepsThatCountAsTheSameAreTakenInTheirFreshForm(t *testing.T) {
	p := newPublisher("two")
	p.Same = func(_, _ string) bool { return true }
	h := p.harness(t)

	h.pass()

	h.Expect(p.published).To(Equal([]string{"two"}))
}

func TestATrustedFreshDecisionCountsWhateverTheFirstWas(t *testing.T) {
	publishedByFreshPage := map[string][]string{"two": {"two"}, "published": nil}

	for freshPage, published := range publishedByFreshPage {
		p := newPublisher(freshPage)
		p.TrustFresh = true
		h := p.harness(t)

		h.pass()

		h.Expect(p.published).To(Equal(published), freshPage)
		h.Expect(get[corev1.ConfigMap](h, "after")).NotTo(BeNil(), freshPage)
	}
}

func TestAGuardedStepIsNotTakenWithoutAFreshLook(t *testing.T) {
	p := newPublisher("one")
	p.Refresh = func(_ context.Context, _ *component.Pass, state site) (site, error) {
		return state, errors.New("unreachable")
	}
	h := p.harness(t)

	h.Expect(h.tryPass()).Error().To(MatchError(ContainSubstring("unreachable")))
	h.Expect(p.published).To(BeEmpty())
}

func TestAGuardedStepIsNotTakenForAResourceThatHasJustBeenEdited(t *testing.T) {
	var h *harness

	p := newPublisher("one")
	p.Refresh = func(_ context.Context, _ *component.Pass, state site) (site, error) {
		h.editSpec(func(s *spec) { s.Replicas = 2 })
		return state, nil
	}

	h = p.harness(t)

	h.pass()

	h.Expect(p.published).To(BeEmpty())
}
