package clustermanager

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// State is all that a pass knows about one ClusterManager.
type State struct {
	cluster rollout.Cluster
	manager *clusterv1.ClusterManager
	// namespace is that of the ClusterManager. It is empty in a preview.
	namespace corev1.Namespace

	// recordFormats is blocked if a later release has written a record. The cluster is then left as it is.
	recordFormats outcome.Outcome

	// grant can be trusted only if isApproved is true.
	grant      seal.Grant
	isApproved bool
	// specError is nil if the spec is valid.
	specError error

	// provider is nil if the spec names an unknown one, or if recordFormats is blocked. The step "approval" is then
	// blocked too, so no step after it runs.
	provider provider.Provider
	health   rollout.Health
	// survey is what has been found inside the cluster. It is nil if the operator does not call the cluster.
	survey *addons.Survey
}

func (c controller) observe(
	ctx context.Context, view *component.View, manager *clusterv1.ClusterManager,
) (State, error) {
	state := c.stateOf(manager)

	if view.Mode == component.Reconciling {
		err := view.Reference(ctx, client.ObjectKey{Name: manager.Namespace}, &state.namespace)
		if client.IgnoreNotFound(err) != nil {
			return State{}, fmt.Errorf("reading namespace %s: %w", manager.Namespace, err)
		}
	} else {
		state = state.atEndOfRollout()
	}

	if !state.recordFormats.Done() {
		c.addOns.StopRepair(client.ObjectKeyFromObject(manager))

		return state, nil
	}

	observed, err := c.observeProvider(ctx, view, state)
	if err != nil {
		return State{}, err
	}

	if observed == nil {
		return state, nil
	}

	// The operator calls only a cluster that is approved, and is not being deleted.
	var target *addons.Target
	if state.isApproved && state.cluster.StagesAreRecorded && manager.DeletionTimestamp == nil {
		target = observed.AddOnTarget()
	}

	state.survey, err = c.addOns.Observe(view, client.ObjectKeyFromObject(manager), target)
	if err != nil {
		return State{}, err
	}

	state.provider = observed.WithSurvey(state.survey)
	state.health = state.provider.Health()

	return state, nil
}

// stateOf returns what the ClusterManager itself says.
func (c controller) stateOf(manager *clusterv1.ClusterManager) State {
	grant, isApproved := c.key.ReadGrant(manager)

	decrypted := manager.DeepCopy()
	c.key.DecryptPasswords(decrypted)
	spec := clusterspec.FromManager(decrypted)

	cluster := rollout.Cluster{
		Cluster:         spec,
		Namespace:       manager.Namespace,
		ID:              provider.ClusterID(manager, grant),
		ReportedVersion: manager.Status.Version,
		Settings:        c.config.SettingsFor(spec.Provider),
		UpdateSettings:  manager.Annotations[clusterv1.UpdateSettingsAnnotation] == "true",
	}

	cluster.Stages, cluster.StagesAreRecorded = rollout.StagesOf(manager)
	if !cluster.StagesAreRecorded {
		cluster.Stages = c.newStages(cluster)
	}

	return State{
		cluster:       cluster,
		manager:       manager,
		recordFormats: checkRecordFormats(manager),
		grant:         grant,
		isApproved:    isApproved,
		specError:     c.config.Check(spec),
	}
}

// newStages returns the stages of a cluster that is built now.
func (c controller) newStages(cluster rollout.Cluster) rollout.Stages {
	stage := rollout.Stage{Version: cluster.Version, Image: cluster.VSphere.Template, Settings: &cluster.Settings}

	stages := rollout.Stages{ControlPlane: stage, Rest: stage}
	if cluster.Provider == clusterv1.ProviderAWS {
		stages.Placement = c.config.AWS.Placement()
	}

	return stages
}

// atEndOfRollout returns the state for a preview, which shows where a change ends and not its next step.
func (s State) atEndOfRollout() State {
	if s.specError == nil {
		s.specError = s.checkVersion()
	}

	desired := s.cluster.DesiredStage()
	s.cluster.Stages.ControlPlane = desired
	s.cluster.Stages.Rest = desired

	return s
}

// checkVersion returns an error if the cluster cannot reach the version in its spec. While reconciling, that is no
// specError: it holds up only the upgrade, and the cluster is still maintained.
func (s State) checkVersion() error {
	if s.cluster.Version == s.cluster.Stages.ControlPlane.Version {
		return nil
	}

	return clusterspec.CheckUpgrade(s.cluster.NewestVersionRun(), s.cluster.Version)
}

// observeProvider returns nil if the spec names an unknown provider.
func (c controller) observeProvider(ctx context.Context, view *component.View, state State) (provider.Provider, error) {
	switch state.cluster.Provider {
	case clusterv1.ProviderHosted:
		networksRecord := state.manager.Annotations[clusterv1.NetworksAnnotation]

		return hosted.Observe(ctx, view, c.config, state.cluster, networksRecord)
	case clusterv1.ProviderAWS, clusterv1.ProviderVSphere:
		return capi.Observe(ctx, view, c.config, state.cluster)
	}

	return nil, nil
}
