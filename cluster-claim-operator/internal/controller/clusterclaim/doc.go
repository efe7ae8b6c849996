// Package clusterclaim is the controller of ClusterClaim in cluster-claim-operator. It creates a ClusterManager for
// a claim that has been approved, and does so only once.
//
// Start with registry.go. The steps that ClusterUpdateClaim has too are in package claims. This controller never
// changes or deletes a ClusterManager, and never touches a cluster's parts.
package clusterclaim
