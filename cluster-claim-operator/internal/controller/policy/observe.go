package policy

import (
	"context"

	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/shared/component"
)

// State is all that a pass knows about one policy.
type State struct {
	// specError is nil if the spec is valid.
	specError error
	// total is what all selected namespaces have together.
	total policy.Total
	// highestQuotaUse is the largest fraction of the quota that any namespace uses.
	highestQuotaUse float64
}

func observe(ctx context.Context, view *component.View, resource *policyv1.ClusterClaimPolicy) (State, error) {
	usage, err := policy.ReadUsage(ctx, view)
	if err != nil {
		return State{}, err
	}

	policies, err := policy.Read(ctx, view, view.Reference, usage.Namespaces()...)
	if err != nil {
		return State{}, err
	}

	return State{
		specError:       policy.CheckSelector(*resource),
		total:           policies.Total(*resource, usage),
		highestQuotaUse: policies.HighestQuotaUse(*resource, usage),
	}, nil
}
