package policy

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/shared/component"
)

func status(resource *policyv1.ClusterClaimPolicy, state State, _ component.Report) []metav1.Condition {
	resource.Status.Clusters = state.total.Clusters
	resource.Status.Nodes = state.total.Nodes

	return nil
}

// quotaUse feeds the gauge. The use is a fraction already, so the quota is 1, or 0 for a policy that has none.
func quotaUse(resource *policyv1.ClusterClaimPolicy, state State) (used, quota float64) {
	if !policy.HasQuota(*resource) {
		return 0, 0
	}

	return state.highestQuotaUse, 1
}
