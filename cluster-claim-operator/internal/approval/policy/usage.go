package policy

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
)

// ClusterUsage is what one cluster counts against quotas. Reservations store it, so every later release must read
// its JSON.
type ClusterUsage struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Nodes     int32  `json:"nodes"`
	// Address is what no other cluster may have. See clusterspec.Cluster.Address.
	Address string `json:"address,omitempty"`

	// addressContainsName is true if only a cluster of the same name can have the same address.
	addressContainsName bool
}

// UsageOf returns the usage of a cluster in a namespace.
func UsageOf(namespace string, cluster clusterspec.Cluster) ClusterUsage {
	return ClusterUsage{
		Namespace:           namespace,
		Name:                cluster.Name,
		Nodes:               cluster.Nodes(),
		Address:             cluster.Address(),
		addressContainsName: cluster.Provider == clusterv1.ProviderAWS,
	}
}

func (c ClusterUsage) key() client.ObjectKey {
	return client.ObjectKey{Namespace: c.Namespace, Name: c.Name}
}

// Usage holds the usage of many clusters, by their namespace and name.
type Usage map[client.ObjectKey]ClusterUsage

// Add counts a cluster. A cluster that is added twice, as it is and as an update has reserved it, counts with the
// larger number of nodes.
func (u Usage) Add(cluster ClusterUsage) {
	if cluster.Nodes >= u[cluster.key()].Nodes {
		u[cluster.key()] = cluster
	}
}

// Namespaces returns the namespace of each cluster. A name may appear more than once.
func (u Usage) Namespaces() []string {
	var names []string
	for key := range u {
		names = append(names, key.Namespace)
	}

	return names
}

func (u Usage) hasAddress(address string) bool {
	if address == "" {
		return false
	}

	for _, cluster := range u {
		if cluster.Address == address {
			return true
		}
	}

	return false
}
