// Command etcd-agent runs one etcd member inside its pod, and works with backup stores. It has no Kubernetes client.
//
// The files here only parse flags, call a package and print the result. Start with main.go, which lists the commands:
//
//	install, run, inspect-volume   a member's init and etcd containers (internal/agent/supervisor)
//	backup, prepare-local          a member's backup container and its store (internal/agent/sidecar)
//	snapshot, copy                 the operator's Jobs (internal/backup/scheduled, internal/backup/copier)
//	list, verify, restore          for people, with or without Kubernetes (internal/backup/restore)
package main
