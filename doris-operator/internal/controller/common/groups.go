package common

import (
	"context"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

func renderGroups[X any](s State[X]) ([]runtime.ApplyConfiguration, error) {
	rendered := s.Cluster.RenderNetworkPolicy(s.options.Namespace)

	for _, g := range s.groups(s.workload) {
		live := s.workload.live(g)
		live.GuardImage = s.options.GuardImage
		live.PullSecrets = s.PullSecrets
		live.Replicas = new(g.Replicas)

		// A preview shows where the change ends.
		if size, recorded := s.intent.Sizes[g.Name]; recorded && s.Mode == component.Reconciling {
			live.Replicas = new(int32(size)) //nolint:gosec // Bounded when it is read.
		}

		rendered = append(rendered, s.Cluster.Render(g, live)...)
	}

	return rendered, nil
}

// awaitRemovedGroups keeps a group that the spec has dropped from being pruned until Doris has let go of it.
func awaitRemovedGroups[X any](_ context.Context, _ *component.Pass, s State[X]) (outcome.Outcome, error) {
	for _, name := range slices.Sorted(maps.Keys(s.intent.Sizes)) {
		if !slices.ContainsFunc(s.Cluster.Groups, func(g nodegroup.Group) bool { return g.Name == name }) {
			pending := outcome.Waiting("RemovingGroup", "StatefulSet %s goes once Doris has let go of its nodes", name)

			return pending.Within(doris.LongestDrain), nil
		}
	}

	return outcome.Done(), nil
}

func renderGuardOrders[X any](s State[X]) ([]runtime.ApplyConfiguration, error) {
	if !s.Cluster.IsGuarded() {
		return nil, nil
	}

	return []runtime.ApplyConfiguration{
		corev1ac.ConfigMap(s.Cluster.GuardConfigMap(), s.Cluster.Namespace).WithData(map[string]string{guardcontract.DroppedFile: strings.Join(s.intent.Dropped, "\n")}),
	}, nil
}
