// Package ceph is storage-provider's client for Ceph. It runs Ceph's own commands, and Python scripts that use
// Ceph's libraries.
//
// Start with the interface Cluster in cluster.go, which Commands implements. block.go and files.go have what differs
// between RBD and CephFS, and caps.go decides what a tenant's keys may do.
//
// Every call that changes Ceph is safe to repeat. The package does not use Kubernetes.
package ceph
