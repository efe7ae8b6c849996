// Package policy is the controller of ClusterClaimPolicy in cluster-claim-operator. It checks a policy's selector,
// and reports how much of its quota is in use.
//
// It does not apply policies to claims: package approval/policy does. It writes only the policy's own status and
// finalizer. Start with registry.go.
package policy
