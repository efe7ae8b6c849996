package policy

import (
	"maps"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Total is the sum of the usage of several clusters.
type Total struct {
	Clusters int32
	Nodes    int32
}

// HasQuota reports whether a policy limits the number of clusters or nodes.
func HasQuota(policy policyv1.ClusterClaimPolicy) bool {
	return policy.Spec.Quota.Clusters != nil || policy.Spec.Quota.Nodes != nil
}

func (s Set) hasQuotaFor(namespace string) bool {
	return slices.ContainsFunc(s.selecting(namespace), HasQuota)
}

// NeedsReservation reports whether a cluster competes with others, for a quota or for an address.
func (s Set) NeedsReservation(desired ClusterUsage) bool {
	return desired.Address != "" || s.hasQuotaFor(desired.Namespace)
}

// Competitors returns options for ReadUsage that select at least the clusters which the desired one competes with.
// They work only with a client that reads from the API server.
func (s Set) Competitors(desired ClusterUsage) []client.ListOption {
	if desired.addressContainsName && !s.hasQuotaFor(desired.Namespace) {
		return []client.ListOption{client.MatchingFields{"metadata.name": desired.Name}}
	}

	return nil
}

// CheckCapacity is done if the desired cluster's address is free, and it fits in every quota. A cluster may always
// shrink, even if its quota has been lowered.
func (s Set) CheckCapacity(usage Usage, desired ClusterUsage) outcome.Outcome {
	present, exists := usage[desired.key()]
	isNew := !exists
	grows := desired.Nodes > present.Nodes

	if isNew && usage.hasAddress(desired.Address) {
		return outcome.Blocked("NameTaken", "another cluster has %s. Choose another", desired.Address)
	}

	others := maps.Clone(usage)
	delete(others, desired.key())

	for _, policy := range s.selecting(desired.Namespace) {
		quota := policy.Spec.Quota
		used := s.usedOfQuota(policy, others, desired.Namespace)

		if isNew && exceeds(used.Clusters+1, quota.Clusters) {
			return quotaExceeded(policy, *quota.Clusters, "clusters")
		}

		if grows && exceeds(used.Nodes+desired.Nodes, quota.Nodes) {
			return quotaExceeded(policy, *quota.Nodes, "nodes")
		}
	}

	return outcome.Done()
}

func exceeds(count int32, limit *int32) bool {
	return limit != nil && count > *limit
}

func quotaExceeded(policy policyv1.ClusterClaimPolicy, limit int32, unit string) outcome.Outcome {
	scope := "in each namespace"
	if policy.Spec.Quota.Shared {
		scope = "in all its namespaces together"
	}

	return outcome.Blocked("QuotaExceeded",
		"policy %s allows %d %s %s. It goes ahead once there is room", policy.Name, limit, unit, scope)
}

// Total adds up the clusters in all namespaces that a policy selects.
func (s Set) Total(policy policyv1.ClusterClaimPolicy, usage Usage) Total {
	var total Total

	for _, cluster := range usage {
		if s.selects(policy, cluster.Namespace) {
			total.Clusters++
			total.Nodes += cluster.Nodes
		}
	}

	return total
}

// usedOfQuota adds up the clusters that count against a policy's quota for one namespace.
func (s Set) usedOfQuota(policy policyv1.ClusterClaimPolicy, usage Usage, namespace string) Total {
	if policy.Spec.Quota.Shared {
		return s.Total(policy, usage)
	}

	inNamespace := Usage{}
	for key, cluster := range usage {
		if cluster.Namespace == namespace {
			inNamespace[key] = cluster
		}
	}

	return s.Total(policy, inNamespace)
}

// HighestQuotaUse returns the largest fraction of a policy's quota that any namespace in the set uses.
func (s Set) HighestQuotaUse(policy policyv1.ClusterClaimPolicy, usage Usage) float64 {
	quota := policy.Spec.Quota

	var highest float64
	for namespace := range s.Namespaces {
		used := s.usedOfQuota(policy, usage, namespace)
		highest = max(highest, fraction(used.Clusters, quota.Clusters), fraction(used.Nodes, quota.Nodes))
	}

	return highest
}

func fraction(used int32, limit *int32) float64 {
	if limit == nil {
		return 0
	}

	// A limit of 0 counts as 1, to avoid a division by zero.
	return float64(used) / float64(max(*limit, 1))
}
