package driverset

import (
	"context"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// configErrorAnnotation, on the DriverSet, says why it could not be written from the ConfigMap.
const configErrorAnnotation = "storage.quartet.dev/configuration-fault"

func requireValidSettings(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if configError := state.set.Annotations[configErrorAnnotation]; configError != "" {
		const message = "ConfigMap %s is invalid, so the drivers stay as they are: %s"

		return outcome.Blocked("InvalidConfiguration", message, Name, configError), nil
	}

	return outcome.Done(), nil
}
