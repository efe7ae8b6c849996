package clustermanager

import (
	"errors"
	"fmt"
	"time"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/shared/component"
)

// review gives the commands render and plan their warnings, or an error if the spec is invalid.
func review(state State) ([]string, error) {
	if !state.recordFormats.Done() {
		return nil, errors.New(state.recordFormats.Message)
	}

	if state.specError != nil {
		return nil, errors.New(clusterspec.InManager.Explain(state.specError))
	}

	if blocker := state.provider.Blocker(); !blocker.Done() {
		return []string{blocker.Message}, nil
	}

	return nil, nil
}

// describe adds the cluster and its approvals to the tree of the command status.
func describe(manager *clusterv1.ClusterManager) []component.Branch {
	grant := seal.UnverifiedGrant(manager)

	cluster := component.Branch{Text: clusterspec.FromManager(manager).Describe()}

	_, wasBuilt := manager.Annotations[clusterv1.StagesAnnotation]
	if wasBuilt && manager.Spec.Provider == clusterv1.ProviderHosted {
		cluster.Branches = describeHosted(manager, grant)
	}

	return []component.Branch{cluster, describeApprovals(grant)}
}

func describeHosted(manager *clusterv1.ClusterManager, grant seal.Grant) []component.Branch {
	namespace := hosted.NamespaceFor(provider.ClusterID(manager, grant))
	branches := []component.Branch{{Text: "control plane in namespace " + namespace}}

	// The conditions report a damaged record.
	networks, err := hosted.RecordedNetworks(manager.Annotations[clusterv1.NetworksAnnotation])
	if err != nil {
		return branches
	}

	text := fmt.Sprintf("pods in %s, Services in %s", networks.Pods, networks.Services)

	return append(branches, component.Branch{Text: text})
}

func describeApprovals(grant seal.Grant) component.Branch {
	branch := component.Branch{Text: "Decisions"}

	for _, approval := range grant.Approvals() {
		text := fmt.Sprintf("%s: %s, asked for by %s, approved by %s %s",
			approval.Time.UTC().Format(time.RFC3339), approval.Claim, approval.Requester, approval.Approver,
			approval.Reason)
		branch.Branches = append(branch.Branches, component.Branch{Text: text})
	}

	return branch
}
