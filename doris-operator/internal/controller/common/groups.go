package common

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// RenderGroups returns the objects that run the nodes. Their kinds are nodegroup.ChildKinds.
func (s State) RenderGroups() ([]runtime.ApplyConfiguration, error) {
	var rendered []runtime.ApplyConfiguration

	// The policy comes first, so that it applies before the pods start.
	if s.Cluster.HasNetworkPolicy() {
		rendered = append(rendered, s.Cluster.RenderNetworkPolicy(s.options.Namespace))
	}

	for _, group := range s.groupsToRender() {
		live := s.workload.live(group)
		live.Replicas = new(s.replicasToRender(group))
		live.GuardImage = s.options.GuardImage
		live.PullSecrets = s.PullSecrets

		rendered = append(rendered, s.Cluster.Render(group, live)...)
	}

	return rendered, nil
}

// replicasToRender returns the size that doris.UpdateIntent has recorded, which falls only after Doris has dropped the
// surplus nodes. The render and plan commands show the size in the spec instead, since that is where the change ends.
func (s State) replicasToRender(group nodegroup.Group) int32 {
	size, isRecorded := s.intent.Sizes[group.Name]
	if !isRecorded || s.Mode != component.Reconciling {
		return group.Replicas
	}

	return int32(size) //nolint:gosec // checkIntent limits the size.
}

// AwaitRemovedGroups waits until Doris has dropped the nodes of every group that has been removed from the spec.
// Until then, that group's objects are not pruned.
func AwaitRemovedGroups(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	for _, name := range slices.Sorted(maps.Keys(state.intent.Sizes)) {
		if state.Cluster.Group(name) != nil {
			continue
		}

		waiting := outcome.Waiting("RemovingGroup", "StatefulSet %s is deleted once Doris has dropped its nodes", name)

		return waiting.Within(doris.LongestDrain), nil
	}

	return outcome.Done(), nil
}

// AwaitNodes waits until every node that the spec asks for is ready in Kubernetes and alive in Doris.
func AwaitNodes(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	cluster := state.doris

	// If the operator may not call the FEs, it judges by the pods alone, as it does for a resource with no FEs.
	if !state.mayCallFEs() {
		cluster.Mode = doris.MetaOnly
	}

	return doris.CheckNodes(cluster), nil
}
