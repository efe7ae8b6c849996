package component_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/poll"
)

// pollingHarness observes a site by polling its page, unless the site is exposed.
type pollingHarness struct {
	*harness
	poller *poll.Poller[string, string]
	probed []string
	seen   []string
}

func newPollingHarness(t *testing.T) *pollingHarness {
	h := &pollingHarness{harness: newHarness(t)}

	h.poller = poll.New(time.Second, func(_ context.Context, page string) string {
		h.probed = append(h.probed, page)
		return "answer to " + page
	})

	h.definition.Pollers = []component.Poller{h.poller}
	h.definition.Observe = func(_ context.Context, view *component.View, s site) (site, error) {
		if s.Spec.Expose {
			return s, nil
		}

		sample, err := component.Sample(view, h.poller, s.Spec.Page, time.Minute)
		if sample != nil {
			h.seen = append(h.seen, sample.Result)
		}

		return s, err
	}

	h.restart()

	return h
}

// sweep polls every target once, and returns the targets that were polled.
func (h *pollingHarness) sweep() []string {
	h.probed = nil
	h.poller.Sweep(h.ctx)

	return h.probed
}

func TestAPassWaitsForASampleOfItsOwnTarget(t *testing.T) {
	h := newPollingHarness(t)

	h.pass()
	h.Expect(h.condition(component.ConditionReady)).To(BeEmpty())

	h.sweep()
	h.pass()
	h.Expect(h.seen).To(Equal([]string{"answer to one"}))

	h.setPage("two")
	h.pass()
	h.sweep()
	h.pass()
	h.Expect(h.seen).To(Equal([]string{"answer to one", "answer to two"}))
}

func TestPollingStopsWhenAnObservationNoLongerAsksForIt(t *testing.T) {
	h := newPollingHarness(t)
	h.pass()
	h.Expect(h.sweep()).To(Equal([]string{"one"}))

	h.editSpec(func(s *spec) { s.Expose = true })
	h.pass()

	h.Expect(h.sweep()).To(BeEmpty())
}

func TestPollingStopsWhenTheResourceIsGone(t *testing.T) {
	h := newPollingHarness(t)
	h.pass()
	h.Expect(h.sweep()).NotTo(BeEmpty())

	h.delete(h.site())
	h.pass()
	h.pass()

	h.Expect(h.site()).To(BeNil())
	h.Expect(h.sweep()).To(BeEmpty())
}

func TestAPollerThatIsNotDeclaredIsReported(t *testing.T) {
	h := newPollingHarness(t)
	h.definition.Pollers = nil
	h.restart()

	h.Expect(h.tryPass()).Error().To(MatchError(ContainSubstring("Definition.Pollers")))
}

func TestPlanDoesNotPoll(t *testing.T) {
	h := newPollingHarness(t)

	h.Expect(h.definition.Plan(h.ctx, h.admin, h.site())).Error().NotTo(HaveOccurred())
	h.Expect(h.sweep()).To(BeEmpty())
}
