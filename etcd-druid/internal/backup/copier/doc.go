// Package copier copies a cluster's backups from one store to another.
//
// It belongs to etcd-agent, whose command copy runs in the Job of an EtcdCopyBackupsTask. It only reads the source,
// and never overwrites anything in the target. It talks to neither etcd nor Kubernetes.
//
// Start with Copy.Run in copy.go. plan.go chooses the files, history.go checks that the target may receive them,
// and transfer.go copies one file.
package copier
