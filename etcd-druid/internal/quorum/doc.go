// Package quorum decides how an etcd cluster gets from the members that it has to the members that it should have. It
// goes one step at a time, and guards the cluster's quorum and data on the way.
//
// The package belongs to the operator, and has no Kubernetes client. The Etcd controller fills in a [Cluster], calls
// the decision functions, and carries out the [Step] that they return. The decisions use no I/O, clock or randomness.
// Only client.go and reports.go use the network, to call agents and etcd. Start reading at cluster.go, and then at
// [Membership].
//
// # What is observed
//
// A [Cluster] holds the settings of the accepted spec, and one [Slot] for each pod ordinal. A slot has three parts: the
// volume claim and the pod, as Kubernetes describes them, and the [member.Report] of the agent in that pod. A member
// that has a quorum also reports etcd's member list. The type view matches that list to the slots, so a method of view
// runs only while there is a quorum.
//
// A "host" is an original member of a cluster that runs elsewhere, and that the Etcd has joined. A "claim" is usually a
// PersistentVolumeClaim ([Claim]), but a [member.Claim] is a record of who owns the backup store.
//
// A missing report proves nothing. A member that does not answer may still serve, and may have the newest data. A
// volume counts as lost only when its agent or Kubernetes says so.
//
// # What is recorded
//
// An [Intent] holds the few facts that cannot be observed while the members are down. The main ones are the cluster's
// ID, how many slots may hold members, which volumes may found the cluster, and the recovery in progress. A [Record]
// step stores a change to the Intent before any other step depends on it.
//
// Progress is not recorded. Every decision starts from what is observed, so a crash of the operator or a reverted edit
// between two steps needs no special handling.
//
// # The decisions
//
// Each decision function returns at most one step, and an outcome for the status. The controller runs them in this
// order on every pass:
//
//  1. [Membership] founds, joins or recovers the cluster, and adds, replaces and removes members.
//  2. [Backups] sends requests to the backup containers, and ends the tasks that are rejected or ask for a snapshot.
//  3. [Rollout] restarts outdated pods. It restarts a healthy member only when Membership has no step to take.
//  4. [Upkeep] handles etcd's alarms. It also defragments, when there is no membership change or restart to make.
//
// [Leave] runs in their place while the Etcd is being deleted.
//
// A decision is made of rules. A rule is a function that returns the zero [Decision] if it has nothing to do or to
// report. Rules are listed in order of priority, and the first one that has a step wins.
//
// # Where things are
//
//   - The model: cluster.go, slot.go, intent.go, task.go, view.go, step.go and rules.go.
//   - Members: membership.go lists the rules. They are in founding.go, identity.go, add.go, remove.go and peertls.go.
//   - How many pods run: size.go and hibernation.go.
//   - Recovery: loss.go detects it, and recovery.go describes its stages and names their files.
//   - Joining a cluster that runs elsewhere: existing.go describes its stages and names their files.
//   - Backups: backups.go, store.go and sidecar.go.
//   - Rollout: rollout.go and upgrade.go.
//   - Upkeep: upkeep.go, defragment.go, alarms.go, nospace.go and corrupt.go.
//   - Status: explain.go and patience.go.
package quorum
