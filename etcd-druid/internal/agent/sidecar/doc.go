// Package sidecar is the backup container of a member's pod, which runs `etcd-agent backup`. While its member is the
// leader, it uploads full and delta snapshots to the store and deletes old ones. For a recovery, it fetches a database
// from the store.
//
// It talks to the local etcd and to the store. It has no Kubernetes client: it reads the operator's requests from a
// file, and writes a report file that the supervisor passes on. It never changes etcd's keys or its data directory.
//
// Start with sidecar.go, which starts the goroutines, and then read leader.go and session.go. A session lasts until
// the member loses the leadership or something fails, and a leader then starts the next one. Each session starts from
// what the store holds, and etcd's own history is the only buffer. So an outage of the store costs no memory, and a
// crash needs no special handling.
//
// The other files, by topic:
//
//	delta snapshots        watch.go, collector*.go, cut.go, delta.go, catchup.go, clock.go
//	full snapshots         fullschedule.go, full.go
//	uploads                spool.go, upload.go, progress.go
//	who may write          owner.go, history.go, clone.go, heartbeat.go, takeover.go
//	checks and deletion    audit.go, sweep.go, retention.go, window.go, setaside.go
//	the operator           requests.go, snapshot.go, fetch.go, claim.go, survey.go, status.go
//
// Package backup/format defines the store's terms, such as era, catalog and heartbeat. "Gardener's sidecar" and
// "Gardener's restore" are gardener/etcd-backup-restore, which that package calls upstream. It may have written the
// store, and it must be able to restore from it.
package sidecar
