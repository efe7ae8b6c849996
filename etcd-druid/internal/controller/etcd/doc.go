// Package etcd is the controller of the Etcd kind, in the etcd-druid program.
//
// Start at registry.go, which lists every step in order. observe.go gathers the State that all steps work from, and
// status.go reports the result. Three ideas recur:
//
//   - The cluster runs from the accepted spec, which is a record (records.go), and not from the Etcd's own spec. An
//     edit becomes the accepted spec only after validation (edit.go).
//   - Upgrading the operator restarts no pod. Images and defaults are pinned in the accepted spec, and change with
//     the next rollout (defaults.go). "Legacy" in a name refers to clusters that release 0.1.0 created.
//   - Package quorum decides every change to the members. This package describes the cluster to it (cluster.go), and
//     carries out its steps (members.go).
//
// The controller talks to the API server, to the members' agents and to etcd. It never opens a volume or a backup
// store. All that it knows about the agent is in package member.
package etcd
