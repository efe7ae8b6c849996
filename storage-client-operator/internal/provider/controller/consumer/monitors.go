package consumer

import (
	"context"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

func requireMonitors(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if state.monitors.errorText != "" {
		return outcome.Waiting("CephFailed", "%s", state.monitors.errorText), nil
	}

	return outcome.Done(), nil
}
