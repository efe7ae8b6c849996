// Package updateclaim is the controller of ClusterUpdateClaim in cluster-claim-operator. It applies an approved
// change to a ClusterManager, once, and only if the ClusterManager is still as it was when the claim was written.
//
// Start with registry.go. The steps that ClusterClaim has too are in package claims. This controller never creates
// or deletes a ClusterManager, and never touches a cluster's parts.
package updateclaim
