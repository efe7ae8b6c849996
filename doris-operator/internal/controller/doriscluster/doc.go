// Package doriscluster is the operator's controller for the kind DorisCluster: a Doris whose BEs keep the data.
//
// Start with registry.go, which lists what the operator does for a DorisCluster, in order. The steps themselves are
// in package common. This package adds only what is particular to the kind: how its spec becomes groups of nodes
// (resolve.go), and its status fields (status.go). It makes no writes of its own.
package doriscluster
