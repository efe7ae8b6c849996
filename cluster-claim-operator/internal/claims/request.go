package claims

import (
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/managed"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/spec"
)

// RequestFor is what policies are asked about a claim. The manager is nil for a new cluster.
func RequestFor(namespace string, wanted spec.Cluster, manager *clusterv1.ClusterManager) policy.Request {
	request := policy.Request{Namespace: namespace, Cluster: wanted}
	if manager != nil {
		request.Present = new(spec.Managed(manager))
		request.Ran = managed.Ran(manager)
	}

	return request
}
