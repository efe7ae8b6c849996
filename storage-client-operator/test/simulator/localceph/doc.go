// Package localceph starts a real one-node Ceph on the loopback interface, for tests of storage-provider. It also
// runs Ceph's own clients against it, as the administrator or with a tenant's key.
//
// Start with Start, in cluster.go. Only tests may import this package.
package localceph
