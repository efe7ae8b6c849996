package claims

import (
	"context"
	"time"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// recheckCapacityAfter is needed because no watch tells a claim that another cluster has shrunk or gone.
const recheckCapacityAfter = 10 * time.Second

// AwaitCapacity is the step that holds a claim while the cache shows no room for it. It saves waiting claims from
// reading the API server, and guarantees nothing. The reservation in CarryOut is what enforces a quota.
func AwaitCapacity(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if !state.capacity.Done() {
		return state.capacity.After(recheckCapacityAfter), nil
	}

	return outcome.Done(), nil
}
