package claims

import (
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
)

// RequestFor is what policies are asked about a claim. The manager is nil for a new cluster.
func RequestFor(namespace string, wanted clusterspec.Cluster, manager *clusterv1.ClusterManager) policy.Request {
	request := policy.Request{Namespace: namespace, Cluster: wanted}
	if manager != nil {
		request.Present = new(clusterspec.Managed(manager))
		request.Ran = rollout.Ran(manager)
	}

	return request
}
