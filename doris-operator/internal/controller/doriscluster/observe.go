package doriscluster

import (
	"context"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/shared/component"
)

// State is what a pass knows about one DorisCluster. The kind needs nothing beyond what all kinds observe.
type State = common.State

func (c controller) observe(ctx context.Context, view *component.View, resource *Resource) (State, error) {
	spec, err := Resolve(ctx, view, view.Mode, resource)
	if err != nil {
		return State{}, err
	}

	return c.operator.Observe(ctx, view, common.Input{Resource: resource, Spec: spec})
}
