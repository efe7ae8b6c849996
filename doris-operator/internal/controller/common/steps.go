package common

import (
	"context"
	"time"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// The names of the steps that all kinds have. They appear in the status and in children's labels, so they must not
// change.
const (
	StepSpec            = "spec"
	StepCredentials     = "credentials"
	StepAdoption        = "adoption"
	StepDataDirectories = "data-directories"
	StepParking         = "parking"
	StepLedger          = "ledger" // Writes the record of doris.Intent.
	StepRootHistory     = "root-history"
	StepRootSecret      = "root-secret"
	StepLogin           = "login"
	StepGuard           = "guard"
	StepRemovedGroups   = "removed-groups"
	StepGroups          = "groups"
	StepFounding        = "founding"
	StepRecovery        = "recovery"
	StepAccount         = "account"
	StepAdminPassword   = "admin-password"
	StepRootPassword    = "root-password"
	StepScaleIn         = "scale-in"
	StepRollout         = "rollout"
	StepNodes           = "nodes"
)

// retryStepAfter is how soon a step is run again when it has just acted, or waits for the cache.
const retryStepAfter = 500 * time.Millisecond

// ActionFunc is the Run or the Teardown of an action that needs only the State of this package.
type ActionFunc = func(context.Context, *component.Pass, State) (outcome.Outcome, error)

// RequireValidSpec is blocked while the spec, its references or the resource's annotations cannot be used.
func RequireValidSpec(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	return state.Validation, nil
}

func waitForCache(reason, what string) outcome.Outcome {
	return outcome.Waiting(reason, "waiting for the operator's cache to show %s", what).After(retryStepAfter)
}
