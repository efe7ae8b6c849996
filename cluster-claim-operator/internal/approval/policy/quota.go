package policy

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Holding is what one cluster has, or has been promised.
type Holding struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Nodes     int32  `json:"nodes"`
	Address   string `json:"address,omitempty"`
	// byName is set if only a cluster of the same name can have the same address.
	byName bool
}

// HoldingOf is that of a cluster in a namespace.
func HoldingOf(namespace string, c clusterspec.Cluster) Holding {
	return Holding{
		Namespace: namespace,
		Name:      c.Name,
		Nodes:     c.MasterNum + c.WorkerNum,
		Address:   c.Address(),
		byName:    c.Provider == clusterv1.ProviderAWS,
	}
}

// Holdings are by cluster.
type Holdings map[client.ObjectKey]Holding

func (h Holding) key() client.ObjectKey {
	return client.ObjectKey{Namespace: h.Namespace, Name: h.Name}
}

// Add keeps the larger of two holdings of one cluster.
func (h Holdings) Add(holding Holding) {
	if holding.Nodes >= h[holding.key()].Nodes {
		h[holding.key()] = holding
	}
}

// Namespaces are those with any holding.
func (h Holdings) Namespaces() (names []string) {
	for key := range h {
		names = append(names, key.Namespace)
	}

	return names
}

// ReadHoldings counts every manager, one that is being deleted too.
func ReadHoldings(ctx context.Context, reader client.Reader, options ...client.ListOption) (Holdings, error) {
	var managers clusterv1.ClusterManagerList
	err := reader.List(ctx, &managers, options...)

	held := Holdings{}
	for i := range managers.Items {
		held.Add(HoldingOf(managers.Items[i].Namespace, clusterspec.Managed(&managers.Items[i])))
	}

	return held, err
}

// Counts reports whether a holding has to be reserved.
func (b Book) Counts(wanted Holding) bool {
	return wanted.Address != "" || b.hasQuota(wanted.Namespace)
}

// Rivals selects, at the API server, at least the managers that could be in a holding's way.
func (b Book) Rivals(wanted Holding) []client.ListOption {
	if wanted.byName && !b.hasQuota(wanted.Namespace) {
		return []client.ListOption{client.MatchingFields{"metadata.name": wanted.Name}}
	}

	return nil
}

func (b Book) hasQuota(namespace string) bool {
	return slices.ContainsFunc(b.Policies, func(p policyv1.ClusterClaimPolicy) bool {
		return b.Selects(p, namespace) && (p.Spec.Quota.Clusters != nil || p.Spec.Quota.Nodes != nil)
	})
}

// Admits is done if there is room. A cluster may always shrink, even where a quota has been lowered.
func (b Book) Admits(held Holdings, wanted Holding) outcome.Outcome {
	present, exists := held[wanted.key()]
	for key, other := range held {
		if key != wanted.key() && wanted.Address != "" && other.Address == wanted.Address && !exists {
			return outcome.Blocked("NameTaken", "another cluster has %s. Choose another", wanted.Address)
		}
	}

	for _, p := range b.Policies {
		if !b.Selects(p, wanted.Namespace) {
			continue
		}

		quota := p.Spec.Quota
		where := map[bool]string{true: "in all its namespaces together", false: "in each namespace"}[quota.Shared]
		clusters, nodes := b.used(p, held, func(h Holding) bool {
			return h.key() != wanted.key() && (quota.Shared || h.Namespace == wanted.Namespace)
		})
		if quota.Clusters != nil && !exists && clusters >= *quota.Clusters {
			return outcome.Blocked("QuotaExceeded",
				"policy %s allows %d clusters %s. It goes ahead once there is room",
				p.Name, *quota.Clusters, where)
		}

		if quota.Nodes != nil && wanted.Nodes > present.Nodes && nodes+wanted.Nodes > *quota.Nodes {
			return outcome.Blocked("QuotaExceeded",
				"policy %s allows %d nodes %s. It goes ahead once there is room", p.Name, *quota.Nodes, where)
		}
	}

	return outcome.Done()
}

func (b Book) used(p policyv1.ClusterClaimPolicy, held Holdings, counts func(Holding) bool) (clusters, nodes int32) {
	for _, holding := range held {
		if b.Selects(p, holding.Namespace) && counts(holding) {
			clusters = clusters + 1
			nodes = nodes + holding.Nodes
		}
	}

	return clusters, nodes
}
