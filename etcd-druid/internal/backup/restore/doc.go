// Package restore rebuilds a member's data from a backup store. It writes into etcd's database file directly, so
// no etcd runs during a restore, and none of etcd's limits on a transaction applies.
//
// The package belongs to etcd-agent. It reads a store and writes local files. It never changes a store, and
// talks to neither a running etcd nor Kubernetes.
//
// Start with Replay in replay.go, which builds a database in three steps:
//
//  1. It resolves the target to a revision (goal.go, pointintime.go).
//  2. It chooses a full snapshot and the deltas that lead from there to that revision (plan.go).
//  3. It unpacks the snapshot and appends the deltas (appender.go). If a file is damaged, it plans again without it.
//
// Found, in datadir.go, then turns the database into the data directory of a new cluster.
//
// The code that runs for each event or record is tuned for speed, so avoid allocations and copies there.
// TestRestoreCost measures it.
package restore
