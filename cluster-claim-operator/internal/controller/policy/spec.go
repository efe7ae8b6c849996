package policy

import (
	"context"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

func checkSpec(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if state.specError != nil {
		return outcome.Blocked("InvalidSpec",
			"%v. Until that is mended, it limits every namespace and approves nothing", state.specError), nil
	}

	return outcome.Done(), nil
}

func review(state State) ([]string, error) {
	return nil, state.specError
}
