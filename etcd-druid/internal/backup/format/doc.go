// Package format reads and writes the contents of a backup store: full snapshots, deltas, eras and notes.
// The format is that of gardener/etcd-backup-restore ("upstream"), with additions that upstream ignores.
// docs/etcd-druid/store-format.md describes it.
//
// The package belongs to etcd-agent. Start with List in list.go, which reads what a store holds. Unpack
// and ReadDelta then read one snapshot. All I/O goes through a store.Bucket: the package talks to neither
// etcd nor Kubernetes.
//
// Stores outlive releases, so the keys and the bytes that this package writes must not change.
package format
