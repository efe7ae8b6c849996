package clustermanager

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// maintainAddOns applies the add-ons that are missing or differ inside the cluster.
func (c controller) maintainAddOns(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	key := client.ObjectKeyFromObject(state.manager)

	if state.survey == nil || len(state.survey.Outdated) == 0 {
		c.addOns.StopRepair(key)

		return state.provider.AddOnsOutcome(), nil
	}

	confirmed, err := state.provider.ConfirmAddOnTarget(ctx, pass.Live)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if !confirmed.Done() {
		return confirmed, nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	return c.addOns.Repair(key, *state.provider.AddOnTarget(), *state.survey), nil
}
