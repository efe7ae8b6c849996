package disaggregated

import (
	"context"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/metaclient"
	"github.com/quartet-operators/quartet/shared/component"
)

// State is what a pass knows about one DorisDisaggregatedCluster.
type State struct {
	common.State
	details

	// instanceSample is the meta service's latest answer. It is zero unless the cluster has disMS and is valid.
	instanceSample instanceSample
}

// usesSharedMetaService reports whether the cluster has the shape with spec.disMS.
func (s State) usesSharedMetaService() bool {
	return s.Cluster.Mode == doris.Registered
}

func (c *controller) observe(ctx context.Context, view *component.View, resource *Resource) (State, error) {
	r := resolve(ctx, view, view.Mode, resource)

	spec, err := r.Result()
	if err != nil {
		return State{}, err
	}

	state := State{details: r.details}

	// An instance outlives its resource, so a deletion does not need the meta service.
	isDeleted := resource.DeletionTimestamp != nil
	if spec.Cluster.Mode == doris.Registered && spec.IsValid() && !isDeleted {
		state.instanceSample, err = c.sampleInstance(view, state.instanceTarget())
		if err != nil {
			return State{}, err
		}
	}

	state.State, err = c.operator.Observe(ctx, view, common.Input{Resource: resource, Spec: spec})
	if err != nil {
		return State{}, err
	}

	if state.usesSharedMetaService() {
		state.NodeRegistry = c.nodeRegistry(state)
	}

	return state, nil
}

// sampleInstance returns the zero value for the render and plan commands, which do not call the meta service.
func (c *controller) sampleInstance(view *component.View, target instanceTarget) (instanceSample, error) {
	sample, err := component.Sample(view, c.instancePoller, target, instancePollPeriod)
	if err != nil {
		return instanceSample{}, err
	}

	if sample == nil {
		return instanceSample{}, nil
	}

	return sample.Result, nil
}

// nodeRegistry returns a client that drops the cluster's nodes in its meta service.
func (c *controller) nodeRegistry(state State) doris.NodeRegistry {
	clusters := map[string]metaclient.ClusterRef{}
	for _, group := range state.computeGroups {
		clusters[group.statefulSet] = metaclient.ClusterRef{ID: group.clusterID, Name: group.name}
	}

	return c.metaClient(state.instanceTarget()).Nodes(state.instance.ID, clusters)
}
