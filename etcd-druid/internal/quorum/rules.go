package quorum

import (
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// rule is one part of a decision. It returns the zero Decision if it has nothing to do or to report.
type rule func() Decision

// firstStep runs the rules in order, and returns the first decision that has a step. If none has one, it returns the
// worst of their outcomes. So a rule that only waits does not hold up the rules after it.
func firstStep(rules ...rule) Decision {
	worst := outcome.Done()

	for _, decide := range rules {
		decision := decide()
		if decision.Step != nil {
			return decision
		}

		worst = outcome.Worst(worst, decision.Outcome)
	}

	return noStep(worst)
}

// firstStepAmong is firstStep with one rule for each slot.
func firstStepAmong(slots []Slot, decide func(Slot) Decision) Decision {
	rules := make([]rule, len(slots))
	for i, slot := range slots {
		rules[i] = func() Decision { return decide(slot) }
	}

	return firstStep(rules...)
}

// forEach returns a rule that calls firstStepAmong, for use in a list of rules.
func forEach(slots []Slot, decide func(Slot) Decision) rule {
	return func() Decision { return firstStepAmong(slots, decide) }
}

// takeStep returns a decision to take a step. The message describes the step.
func takeStep(step Step, reason, format string, args ...any) Decision {
	return Decision{Step: &step, Outcome: outcome.Waiting(reason, format, args...)}
}

// noStep returns a decision that only reports an outcome.
func noStep(result outcome.Outcome) Decision {
	return Decision{Outcome: result}
}

// waiting returns a decision to wait for something that needs no help.
func waiting(reason, format string, args ...any) Decision {
	return noStep(outcome.Waiting(reason, format, args...))
}

// blocked returns a decision to wait until a person acts.
func blocked(reason, format string, args ...any) Decision {
	return noStep(outcome.Blocked(reason, format, args...))
}

// giveOrder returns a decision to give an order to the slot's agent. If the pod has that order already, the decision
// has no step, and waits for the agent. The slot must have a report, because the order quotes the report's token.
func giveOrder(slot Slot, order member.Order, reason, format string, args ...any) Decision {
	order.Token = slot.Report.Token
	if slot.Pod.Order == order {
		return waiting(reason, format, args...)
	}

	step := Step{Verb: GiveOrders, Orders: map[int]member.Order{slot.Ordinal: order}}

	return takeStep(step, reason, format, args...)
}

// withdrawOrder returns a decision to replace the order of the slot's agent with none.
func withdrawOrder(slot Slot, reason, format string, args ...any) Decision {
	var noOrder member.Order

	step := Step{Verb: GiveOrders, Orders: map[int]member.Order{slot.Ordinal: noOrder}}

	return takeStep(step, reason, format, args...)
}
