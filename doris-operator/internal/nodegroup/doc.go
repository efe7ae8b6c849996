// Package nodegroup describes a group of Doris nodes in terms that fit all three kinds, and renders the Kubernetes
// objects that run it. It belongs to the operator.
//
// Start with Cluster (cluster.go) and Group (group.go), which package clusterspec fills in from a resource. Then
// read Cluster.Render (render.go) and Cluster.Revision (revision.go).
//
// The package is pure: it uses no client, clock or randomness. Take care with pod templates, because a change to a
// group's revision restarts its pods when the operator is upgraded.
package nodegroup
