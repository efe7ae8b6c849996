package storageclient

import (
	"context"
	"time"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// firstAnswerRetry is how soon the pass after onboarding begins. That pass starts the heartbeat.
const firstAnswerRetry = time.Second

// requireProviderAnswer is done while the provider answers the heartbeat with a usable configuration.
func requireProviderAnswer(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if state.answer == nil {
		return outcome.Waiting("Connecting", "asking the provider for its configuration").After(firstAnswerRetry), nil
	}

	return state.answer.Outcome, nil
}
