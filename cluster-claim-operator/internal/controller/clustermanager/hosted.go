package clustermanager

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

func renderHostedNamespace(state State) ([]runtime.ApplyConfiguration, error) {
	cluster, isHosted := state.provider.(hosted.State)
	if !isHosted {
		return nil, nil
	}

	return cluster.RenderNamespace(), nil
}

func maintainHostedKeys(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	cluster, isHosted := state.provider.(hosted.State)
	if !isHosted {
		return outcome.Done(), nil
	}

	return cluster.MaintainKeys(ctx, pass)
}

func awaitHostedEtcd(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	cluster, isHosted := state.provider.(hosted.State)
	if !isHosted {
		return outcome.Done(), nil
	}

	return cluster.AwaitEtcd(), nil
}

func renderHostedControlPlane(state State) ([]runtime.ApplyConfiguration, error) {
	cluster, isHosted := state.provider.(hosted.State)
	if !isHosted {
		return nil, nil
	}

	return cluster.RenderControlPlane(), nil
}

func awaitHostedWorkers(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	cluster, isHosted := state.provider.(hosted.State)
	if !isHosted {
		return outcome.Done(), nil
	}

	return cluster.AwaitWorkers(), nil
}
