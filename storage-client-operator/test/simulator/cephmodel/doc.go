// Package cephmodel is a Ceph cluster in memory, for tests of storage-provider's controllers. TestCeph, in package
// ceph, runs the same checks against this model and against a real Ceph.
//
// model.go has what a test controls and checks, and cluster.go what the controllers call. Only tests may import
// this package.
package cephmodel
