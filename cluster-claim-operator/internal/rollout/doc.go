// Package rollout decides which version and settings each part of a cluster runs next, for the ClusterManager
// controller of cluster-claim-operator. The control plane goes first, and the rest follows once it is healthy.
//
// Start with Stages in stages.go, and then Cluster.NextStages in next.go. The package does no I/O, and works the
// same way for every provider.
package rollout
