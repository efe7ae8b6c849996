package component_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

// stalledAfter lets time pass, runs a pass that may fail, and returns the condition Stalled.
func (h *harness) stalledAfter(pause time.Duration) string {
	h.clockOffset += pause
	_, _ = h.tryPass()

	return h.condition(component.ConditionStalled)
}

// failingAction returns an action that fails whenever the function returns an error.
func failingAction(failure func() error) action {
	return action{
		Name: "call",
		Run: func(context.Context, *component.Pass, site) (outcome.Outcome, error) {
			if err := failure(); err != nil {
				return outcome.Outcome{}, err
			}

			return outcome.Done(), nil
		},
	}
}

func TestAWaitThatOutlastsItsTimeStallsAcrossARestart(t *testing.T) {
	t.Parallel()

	result := outcome.Waiting("Draining", "server 2 has 5 sessions")
	h := newHarness(t, actionWithOutcome("drain", &result), pageComponent("page", "drain"))

	h.Expect(h.stalledAfter(0)).To(HavePrefix("False"))
	h.Expect(h.stalledAfter(14 * time.Minute)).To(HavePrefix("False"))

	h.restart()
	h.Expect(h.stalledAfter(2 * time.Minute)).To(Equal(
		"True Draining: server 2 has 5 sessions. There has been no progress for over 15m; the operator keeps trying"))
	h.Expect(h.events.Events).To(Receive(Equal("Warning Draining drain: server 2 has 5 sessions")))

	h.restart()
	h.clockOffset += time.Hour
	h.Expect(h.pass()).To(BeEmpty(), "a stalled resource is not written again")

	result = outcome.Done()
	h.Expect(h.stalledAfter(0)).To(HavePrefix("False"))
}

func TestANewMessageIsProgressAndAnOldOneIsNot(t *testing.T) {
	t.Parallel()

	var result outcome.Outcome
	h := newHarness(t, actionWithOutcome("drain", &result))

	waitFor := func(sessions int) string {
		result = outcome.Waiting("Draining", "%d sessions", sessions).Within(time.Minute)
		return h.stalledAfter(40 * time.Second)
	}

	for _, sessions := range []int{5, 4, 3, 2} {
		h.Expect(waitFor(sessions)).To(HavePrefix("False"))
	}

	h.Expect(waitFor(3)).To(HavePrefix("False"))
	h.Expect(waitFor(2)).To(HavePrefix("True Draining: 2 sessions"))
	h.Expect(waitFor(1)).To(HavePrefix("False"))
}

func TestAnotherAttemptToStartTheSamePodIsNoProgress(t *testing.T) {
	t.Parallel()

	var result outcome.Outcome
	h := newHarness(t, actionWithOutcome("start", &result))

	attempt := func(pod, sandbox string) string {
		result = outcome.Waiting(pods.ReasonNotRunning,
			"pod %s does not run: no address for sandbox %s", pod, sandbox).Within(time.Minute)
		return h.stalledAfter(40 * time.Second)
	}

	h.Expect(attempt("web-0", "a1")).To(HavePrefix("False"))
	h.Expect(attempt("web-0", "b2")).To(HavePrefix("False"))
	h.Expect(attempt("web-0", "c3")).To(HavePrefix(
		"True PodNotRunning: pod web-0 does not run: no address for sandbox c3"))
	h.Expect(attempt("web-1", "d4")).To(HavePrefix("False"))
}

func TestFailuresStallWhateverTheySay(t *testing.T) {
	t.Parallel()

	port := 40000
	h := newHarness(t, failingAction(func() error {
		port++
		return fmt.Errorf("the connection from port %d was reset", port)
	}))

	h.Expect(h.stalledAfter(0)).To(HavePrefix("False"))
	h.Expect(h.stalledAfter(4 * time.Minute)).To(HavePrefix("False"))
	h.Expect(h.stalledAfter(2 * time.Minute)).To(HavePrefix("True Failed: the connection from port 40003 was reset"))
}

func TestARefusalByTheAPIServerStallsSooner(t *testing.T) {
	t.Parallel()

	h := newHarness(t, failingAction(func() error {
		return apierrors.NewForbidden(schema.GroupResource{Resource: "services"}, "web", errors.New("exceeded quota"))
	}))

	h.Expect(h.stalledAfter(0)).To(HavePrefix("False"))
	h.Expect(h.stalledAfter(time.Minute)).To(And(HavePrefix("True Failed"), ContainSubstring("exceeded quota")))
}

func TestPassesThatAlwaysStartOverAreReported(t *testing.T) {
	t.Parallel()

	h := newHarness(t, failingAction(func() error {
		return apierrors.NewConflict(schema.GroupResource{Resource: "services"}, "web", errors.New("it has changed"))
	}))

	h.Expect(h.stalledAfter(0)).To(BeEmpty())
	h.Expect(h.stalledAfter(6 * time.Minute)).To(HavePrefix("False"))
	h.Expect(h.stalledAfter(6 * time.Minute)).To(And(HavePrefix("True Failed"), ContainSubstring("it has changed")))
}
