package updateclaim

import (
	"context"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// awaitTurn holds an upgrade back while it would skip a minor. That is the case if the ClusterManager has been given
// the minor in between, and the cluster has not run it yet.
func awaitTurn(_ context.Context, _ *component.Pass, state claims.State) (outcome.Outcome, error) {
	if state.CarriedOut != nil {
		return outcome.Done(), nil
	}

	manager := state.Manager
	if manager.Spec.Version == state.Desired.Version {
		return outcome.Done(), nil
	}

	if clusterspec.CheckUpgrade(rollout.NewestVersionRun(manager), state.Desired.Version) != nil {
		return claims.WaitForManager(manager, "ClusterBusy", "run "+manager.Spec.Version), nil
	}

	return outcome.Done(), nil
}
