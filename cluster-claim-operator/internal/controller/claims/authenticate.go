package claims

import (
	"context"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Authenticate is the step that requires a request which the webhook has sealed. Without one, nobody knows who wrote
// the claim, so no approval can count.
func Authenticate(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if state.CarriedOut != nil {
		return outcome.Done(), nil
	}

	return checkRequest(state), nil
}

func checkRequest(state State) outcome.Outcome {
	if state.keyIsMissing {
		return outcome.Blocked("SealKeyMissing", seal.KeyMissingMessage)
	}

	if !state.IsAuthentic {
		return outcome.Blocked("AdmissionMissing",
			"this claim was not written through the operator's admission webhooks, "+
				"so its requester is unknown and no approval counts. "+
				"Install the chart's webhooks, and create the claim again")
	}

	return outcome.Done()
}
