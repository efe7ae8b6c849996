// Package volume reads and changes the files on a member's persistent volume. It is part of etcd-agent, and both
// containers of the pod use it. It never calls etcd, a store or Kubernetes.
//
// Start with contents.go, which finds out what a volume holds. The package never deletes etcd's data directory
// directly: it renames the directory (setaside.go), and deletes that copy later (space.go).
//
// It touches only these files and directories, whose names are a stored format:
//
//	new.etcd            etcd's data directory
//	new.etcd.discarded  the data of the member that the volume held before
//	new.etcd.unstarted  the files of the last start that failed before etcd wrote to its log
//	new.etcd.before-ID  the data that the volume held before the recovery with that ID
//	new.etcd.part       a recovery's new data directory, while it is built
//	new.etcd.restored   the same directory when it is complete, until it replaces new.etcd
//	before-upgrade.db   a snapshot from before the last upgrade of a cluster that has no store
//	catch-up.db         the backup container's copy of the database, while it catches up
//	chores.json         the results of the last defragmentation and of the last before-upgrade.db
//	frozen              the ID of the recovery for which etcd must not start
//	hosts               the members of the external cluster that this member has joined
//	last-heartbeat      when the backup container last wrote a heartbeat to its store
//	restored-for        the version of etcd that a backup was last restored for
//	restoration.temp    the database that the backup container has fetched for a recovery
//	ticket              the token of an empty volume
//	safe_guard          the namespace that the volume belongs to
package volume
