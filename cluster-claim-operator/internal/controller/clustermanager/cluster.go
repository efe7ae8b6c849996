package clustermanager

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/records"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// awaitCluster is done once the cluster is available, and all of it runs what the spec says.
func awaitCluster(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if err := state.checkVersion(); err != nil {
		return invalidSpec(err), nil
	}

	if err := state.provider.Prune(ctx, pass); err != nil {
		return outcome.Outcome{}, err
	}

	health := outcome.Worst(state.health.Available, state.health.ControlPlane, state.health.Rest)
	if !health.Done() {
		return health, nil
	}

	if !state.cluster.IsRolledOut() {
		return outcome.Waiting("Upgrading", "upgrading to %s", state.cluster.Version), nil
	}

	return outcome.Done(), nil
}

// removeCluster needs no valid grant. It finds a cluster's parts by the cluster ID, which only the operator gives them.
func (c controller) removeCluster(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if !state.recordFormats.Done() {
		return state.recordFormats, nil
	}

	goesWithNamespace, err := isDeletedWithNamespace(ctx, pass.Live, state.manager)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if goesWithNamespace {
		if err := records.Archive(ctx, pass.Client, c.config.Namespace, state.manager); err != nil {
			return outcome.Outcome{}, err
		}
	}

	isOrphan := state.manager.Annotations[clusterv1.OrphanAnnotation] == "true"
	wasBuilt := state.cluster.StagesAreRecorded && state.provider != nil

	if isOrphan || !wasBuilt {
		return outcome.Done(), nil
	}

	// Nobody has asked for this cluster to be deleted, so it stays if it can.
	if goesWithNamespace && state.provider.OutlivesNamespace() {
		return outcome.Done(), nil
	}

	return state.provider.Remove(ctx, pass)
}

// isDeletedWithNamespace reports whether the deletion of the namespace began no later than the ClusterManager's. The
// webhook prevents that, unless the chart has been uninstalled or the namespace's label removed.
func isDeletedWithNamespace(ctx context.Context, live client.Reader, manager *clusterv1.ClusterManager) (bool, error) {
	namespaceDeletion, err := records.NamespaceDeletion(ctx, live, manager.Namespace)
	if err != nil {
		return false, err
	}

	return namespaceDeletion != nil && !manager.DeletionTimestamp.Before(namespaceDeletion), nil
}
