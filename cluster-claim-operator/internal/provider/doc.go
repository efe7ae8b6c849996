// Package provider defines what the ClusterManager controller of cluster-claim-operator needs from a way of running
// clusters. There are two:
//
//   - Package capi runs a cluster on AWS or vSphere, through Cluster API.
//   - Package hosted runs a control plane as pods.
//
// Start with the interface Provider. This package itself does no I/O.
package provider
