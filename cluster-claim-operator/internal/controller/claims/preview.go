package claims

import (
	"errors"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
)

// Review gives the commands render and plan their warnings about a claim, or an error if a field is invalid.
func Review(state State) ([]string, error) {
	if state.CarriedOut == nil && state.Blocker.Reason == ReasonInvalidSpec {
		return nil, errors.New(state.Blocker.Message)
	}

	var warnings []string

	for _, message := range []string{state.Blocker.Message, state.verdict.Refusal, state.capacity.Message} {
		if message != "" {
			warnings = append(warnings, message)
		}
	}

	return warnings, nil
}

// CreationEffects says in words what approving a ClusterClaim would do.
func CreationEffects(desired clusterspec.Cluster) []string {
	return []string{"creates the " + desired.Describe()}
}

// UpdateEffects says in words what approving a ClusterUpdateClaim would do.
func UpdateEffects(manager *clusterv1.ClusterManager, update claimv1.UpdateSpec) []string {
	before := clusterspec.FromManager(manager)
	after := before.Updated(update)

	effects := []string{"changes the " + before.Describe(), "into the " + after.Describe()}

	cancelsUpgrade := clusterspec.IsOlder(after.Version, before.Version)
	changesRelease := before.Version != after.Version || before.VSphere.Template != after.VSphere.Template

	switch {
	case cancelsUpgrade:
		effects = append(effects, "calls off "+before.Version+", which has never come up")

		stages, _ := rollout.StagesOf(manager)
		if stages.Rest.Settings == nil {
			effects = append(effects,
				"may replace every machine, since those that were kept as found get the present settings")
		}
	case changesRelease:
		effects = append(effects,
			"replaces every machine or pod, the control plane's first, and gives them the present settings")
	}

	if update.UpdateSettings {
		effects = append(effects,
			"takes the present settings, which may replace every machine or pod, and change a hosted cluster's address")
	}

	return effects
}
