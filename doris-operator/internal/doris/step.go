package doris

import (
	"time"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// Verb is the type of a Step. Its value is the reason of the event that announces the step.
type Verb string

// These steps change Kubernetes objects.
const (
	// Record stores Step.Intent.
	Record Verb = "Recorded"
	// RestartPods deletes Step.Pods, so that their StatefulSets create them again.
	RestartPods Verb = "NodeRestarted"
	// AllowFounding annotates Step.Pods, so that the guard lets them found a cluster.
	AllowFounding Verb = "FoundingAllowed"
	// ForbidFounding removes that annotation.
	ForbidFounding Verb = "FoundingEnded"
	// ForbidRecovery removes RecoveryAnnotation from Step.Pods.
	ForbidRecovery Verb = "RecoveryEnded"
)

// These steps send Step.Statement to the master.
const (
	Decommission       Verb = "DecommissionStarted"
	CancelDecommission Verb = "DecommissionCancelled"
	Drop               Verb = "NodeDropped"
	SetConfig          Verb = "BalancingChanged"
	CreateAccount      Verb = "AccountCreated"
	GrantAccount       Verb = "AccountGranted"
	SetPassword        Verb = "AdminPasswordSet"
)

// Step is one change for the controller to make. Its Verb says which of the other fields are set.
type Step struct {
	Verb Verb

	// Intent is what Record stores.
	Intent Intent
	// Pods holds the UIDs of the pods to change.
	Pods []string

	// Statement is the SQL to send.
	Statement string
	// IntentAfter, if set, is an Intent to store once Doris has accepted the Statement.
	IntentAfter *Intent

	// Role, Group and Host identify the node of a Drop, for a cluster that needs a NodeRegistry to drop it.
	Role  Role
	Group string
	Host  string
}

// Decision holds the next step, if one is safe and needed now, and what to tell the user. The zero value means that
// there is nothing to do.
type Decision = outcome.Decision[Step]

// take returns a decision to take a step.
func take(step Step, reason, format string, args ...any) Decision {
	return Decision{Step: &step, Outcome: outcome.Waiting(reason, format, args...)}
}

// record returns a decision to store an Intent.
func record(intent Intent, reason, format string, args ...any) Decision {
	return take(Step{Verb: Record, Intent: intent}, reason, format, args...)
}

// waiting returns a decision to wait.
func waiting(reason, format string, args ...any) Decision {
	return Decision{Outcome: outcome.Waiting(reason, format, args...)}
}

// waitingUpTo returns a decision to wait, which counts as stalled only after the given time.
func waitingUpTo(patience time.Duration, reason, format string, args ...any) Decision {
	return Decision{Outcome: outcome.Waiting(reason, format, args...).Within(patience)}
}

// blocked returns a decision to do nothing until a person acts.
func blocked(reason, format string, args ...any) Decision {
	return Decision{Outcome: outcome.Blocked(reason, format, args...)}
}

// firstStep returns the first decision that has a step. If none has, it returns the worst of their outcomes.
func firstStep(decisions []Decision) Decision {
	worst := outcome.Done()

	for _, decision := range decisions {
		if decision.Step != nil {
			return decision
		}

		worst = outcome.Worst(worst, decision.Outcome)
	}

	return Decision{Outcome: worst}
}
