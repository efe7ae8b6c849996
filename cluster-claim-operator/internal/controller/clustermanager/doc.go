// Package clustermanager is the controller of ClusterManager in cluster-claim-operator. It builds, upgrades and
// deletes the cluster that an approved ClusterManager describes.
//
// Start with registry.go. What differs between hosted clusters and those of Cluster API is behind
// provider.Provider, and the order of an upgrade is decided in package rollout. The controller builds and changes
// nothing for a ClusterManager that has no valid grant.
package clustermanager
