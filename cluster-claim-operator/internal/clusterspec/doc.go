// Package clusterspec describes a cluster as a user asks cluster-claim-operator for it: its defaults, which values
// are valid, and how it may change. The webhook and the controllers use the same rules from here.
//
// Start with Cluster in cluster.go. The package does no I/O, and knows nothing of the administrator's settings.
package clusterspec
