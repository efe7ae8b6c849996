package clustermanager

import (
	"errors"
	"fmt"
	"time"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
)

func review(s State) ([]string, error) {
	if s.fault != nil {
		return nil, errors.New(clusterspec.InManager.Explain(s.fault))
	}

	if !s.obstacle.Done() {
		return append(s.unsupported(), s.obstacle.Message), nil
	}

	return s.unsupported(), nil
}

func plan(s State) []string {
	var effects []string
	if s.Reported != "" && s.Reported != s.Version {
		effects = append(effects, fmt.Sprintf(
			"upgrades from %s to %s, replacing the control plane first and then the rest", s.Reported, s.Version))
	}

	if s.UpdateSettings {
		effects = append(effects, "takes the present settings, replacing the machines or pods that they change")
	}

	return effects
}

func describe(m *clusterv1.ClusterManager) []component.Branch {
	grant, _ := seal.Key(nil).Grant(m)
	decisions := component.Branch{Text: "Decisions"}
	for _, a := range append([]seal.Approval{grant.Approval}, grant.Updates...) {
		decisions.Branches = append(decisions.Branches, component.Branch{Text: fmt.Sprintf("%s: %s, asked for by %s, approved by %s %s", a.Time.UTC().Format(time.RFC3339), a.Claim, a.Requester, a.Approver, a.Reason)})
	}

	cluster := component.Branch{Text: clusterspec.Managed(m).Describe()}
	_, created := m.Annotations[seal.StagesAnnotation]
	if created && m.Spec.Provider == clusterv1.ProviderHosted {
		cluster.Branches = describeHosted(m, grant)
	}

	return []component.Branch{cluster, decisions}
}

func describeHosted(m *clusterv1.ClusterManager, grant seal.Grant) []component.Branch {
	branches := []component.Branch{{Text: "control plane in namespace " + hosted.HomeOf(rollout.IDOf(m, grant))}}

	networks, damage := hosted.NetworksOf(m.Annotations[seal.NetworksAnnotation], true, config.Networks{})
	if damage.Done() {
		branches = append(branches, component.Branch{Text: fmt.Sprintf("pods in %s, Services in %s", networks.Pods, networks.Services)})
	}

	return branches
}
