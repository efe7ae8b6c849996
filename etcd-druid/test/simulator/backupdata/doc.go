// Package backupdata builds backup stores for tests, without running etcd. Only tests may import it.
//
// Start with History, a model of what a cluster has written. A Store then writes full snapshots and deltas of
// that history to a directory, and can damage them. The package touches only the files that a test gives it.
package backupdata
