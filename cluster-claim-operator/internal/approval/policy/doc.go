// Package policy applies ClusterClaimPolicies to a claim, for the webhook and the controllers of
// cluster-claim-operator. It decides what is refused, what is approved without a person, and what fits in a quota.
//
// Start with Set.Judge in judge.go, and Set.CheckCapacity in capacity.go. Both are pure. Only read.go calls the API
// server, and it only reads.
package policy
