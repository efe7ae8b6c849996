package doris

import "github.com/quartet-operators/quartet/shared/outcome"

// Verb is a kind of step. Its value is the reason of the event that announces it.
type Verb string

// The steps that change Kubernetes objects.
const (
	Record         Verb = "Recorded"
	RestartPods    Verb = "NodeRestarted"
	AllowFounding  Verb = "FoundingAllowed"
	ForbidFounding Verb = "FoundingEnded"
	ForbidRecovery Verb = "RecoveryEnded"
)

// The steps that send a statement.
const (
	Decommission  Verb = "DecommissionStarted"
	Cancel        Verb = "DecommissionCancelled"
	Drop          Verb = "NodeDropped"
	Configure     Verb = "BalancingChanged"
	CreateAccount Verb = "AccountCreated"
	CloseAccount  Verb = "AdminPasswordSet"
	GrantAccount  Verb = "AccountGranted"
)

// Step is one change. Its Verb says which other fields count.
type Step struct {
	Verb   Verb
	Intent Intent
	// Pods are the UIDs of those that it is about.
	Pods      []string
	Statement string
	// Then, if set, is recorded once Doris has accepted the Statement.
	Then *Intent
	// Role, Group and Host say what a Drop is about, for a NodeRegistry.
	Role        Role
	Group, Host string
}

// Decision is the next step, if one is safe and needed now, and what to tell the user.
type Decision struct {
	Step *Step
	outcome.Outcome
}

func take(step Step, reason, format string, args ...any) Decision {
	return Decision{Step: &step, Outcome: outcome.Waiting(reason, format, args...)}
}

func record(intent Intent, reason, format string, args ...any) Decision {
	return take(Step{Verb: Record, Intent: intent}, reason, format, args...)
}

func waiting(reason, format string, args ...any) Decision {
	return Decision{Outcome: outcome.Waiting(reason, format, args...)}
}

func blocked(reason, format string, args ...any) Decision {
	return Decision{Outcome: outcome.Blocked(reason, format, args...)}
}

// first returns the first step that any decision has, and failing that the worst outcome among them.
func first(decisions ...Decision) (worst Decision) {
	for _, decision := range decisions {
		if decision.Step != nil {
			return decision
		}

		worst.Outcome = outcome.Worst(worst.Outcome, decision.Outcome)
	}

	return worst
}
