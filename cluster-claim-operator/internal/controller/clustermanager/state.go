package clustermanager

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// provider is what the states of all providers can tell.
type provider interface {
	Health() rollout.Health
	Loss() outcome.Outcome
	Conditions() []metav1.Condition

	AddOnTarget() *addons.Target
	Surveyed(*addons.Survey)
	JudgeAddOns() outcome.Outcome
}

// State is all that a pass knows about one manager.
type State struct {
	rollout.Cluster
	manager *clusterv1.ClusterManager
	// namespace is empty in a preview.
	namespace corev1.Namespace

	// grant counts only if it is valid, and Stages only if they are recorded.
	grant             seal.Grant
	granted, recorded bool
	fault             error

	// provider is one of the two below. All are nil if the spec names an unknown one.
	provider provider
	capi     *capi.State
	hosted   *hosted.State
	obstacle outcome.Outcome
	health   rollout.Health
	survey   *addons.Survey
}

func (o operator) observe(ctx context.Context, view *component.View, m *clusterv1.ClusterManager) (State, error) {
	s := o.stateOf(m)

	if view.Mode == component.Reconciling {
		if err := view.Reference(ctx, client.ObjectKey{Name: m.Namespace}, &s.namespace); client.IgnoreNotFound(err) != nil {
			return State{}, err
		}
	} else {
		// A preview shows where a change ends.
		s.fault = cmp.Or(s.fault, s.versionFault())
		s.Stages.ControlPlane = s.Wanted()
		s.Stages.Rest = s.Stages.ControlPlane
	}

	var err error
	switch s.Provider {
	case clusterv1.ProviderHosted:
		err = o.observeHosted(ctx, view, &s)
	case clusterv1.ProviderAWS, clusterv1.ProviderVSphere:
		err = o.observeMachines(ctx, view, &s)
	}

	if err != nil || s.provider == nil {
		return s, err
	}

	if err := o.survey(view, &s); err != nil {
		return State{}, err
	}

	s.health = s.provider.Health()

	return s, nil
}

func (o operator) stateOf(m *clusterv1.ClusterManager) State {
	s := State{manager: m}
	s.grant, s.granted = o.key.Grant(m)

	revealed := m.DeepCopy()
	o.key.Reveal(revealed)

	s.Cluster = rollout.Cluster{
		Cluster:        clusterspec.Managed(revealed),
		Namespace:      m.Namespace,
		ID:             rollout.IDOf(m, s.grant),
		Orphan:         m.Annotations[clusterv1.OrphanAnnotation] == "true",
		Reported:       m.Status.Version,
		Settings:       o.SettingsFor(m.Spec.Provider),
		UpdateSettings: m.Annotations[clusterv1.UpdateSettingsAnnotation] == "true",
	}

	s.fault = o.Check(s.Cluster.Cluster)

	s.Stages, s.recorded = rollout.StagesOf(m)
	if !s.recorded {
		s.Stages = o.newStages(s.Cluster)
	}

	return s
}

// newStages are those of a cluster that is built now.
func (o operator) newStages(cluster rollout.Cluster) rollout.Stages {
	stage := rollout.Stage{Version: cluster.Version, Image: cluster.VSphere.Template, Settings: &cluster.Settings}

	stages := rollout.Stages{ControlPlane: stage, Rest: stage}
	if cluster.Provider == clusterv1.ProviderAWS {
		stages.Placement = o.AWS.Placement()
	}

	return stages
}

// versionFault holds up only the change of version, so that the cluster is still maintained.
func (s State) versionFault() error {
	if s.Version == s.Stages.ControlPlane.Version {
		return nil
	}

	return clusterspec.CheckUpgrade(s.Ran(), s.Version)
}

func (o operator) observeMachines(ctx context.Context, view *component.View, s *State) error {
	state, err := capi.Observe(ctx, view, o.Config, s.Cluster)
	if err != nil {
		return err
	}

	// The plan of an adoption has to show the machines as they will be kept.
	if view.Mode == component.Planning && !s.recorded && state.Obstacle.Done() {
		state.Stages, state.Obstacle, err = state.FirstStages(ctx, view.Live(), s.Stages)
	}

	if view.Mode == component.Rendering && !s.recorded {
		state.Obstacle = outcome.Worst(state.Obstacle, capi.CheckPlacement(s.Stages.Placement))
	}

	s.capi = &state
	s.provider = &state
	s.obstacle = state.Obstacle

	return err
}

func (o operator) observeHosted(ctx context.Context, view *component.View, s *State) error {
	networks, damage := hosted.NetworksOf(s.manager.Annotations[seal.NetworksAnnotation], s.recorded, o.Hosted.Networks)

	state, err := hosted.Observe(ctx, view, o.Config, s.Cluster, networks)
	if err != nil {
		return err
	}

	s.hosted = &state
	s.provider = &state
	s.obstacle = outcome.Worst(damage, state.Obstacle)

	return nil
}

// survey calls only an approved cluster that is staying.
func (o operator) survey(view *component.View, s *State) error {
	key := client.ObjectKeyFromObject(s.manager)

	inUse := s.granted && s.recorded && s.manager.DeletionTimestamp == nil
	if !inUse || view.Mode != component.Reconciling {
		o.addOns.Forget(key)
		return nil
	}

	survey, err := o.addOns.Observe(key, s.provider.AddOnTarget())
	if err != nil {
		return err
	}

	s.survey = survey
	s.provider.Surveyed(survey)

	return nil
}
