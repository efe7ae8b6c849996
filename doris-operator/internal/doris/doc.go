// Package doris talks to the FEs of a Doris cluster, and decides how the cluster's nodes are removed and restarted
// without losing data or the FEs' quorum. It belongs to the operator. It has no Kubernetes client, and its
// decisions use no clock and do no I/O.
//
// # Doris
//
// Frontends (FEs) hold the metadata. The followers among them elect a master by majority, and observers do not vote.
// Backends (BEs) hold the data, which is split into tablets with several replicas each. To decommission a backend is
// to move its tablets to other backends. To drop a node is to remove it from Doris's list at once, whatever it holds.
// A disaggregated cluster keeps its tablets in an object store instead, but each of its backends still has a
// group-commit log, with rows that are stored nowhere else. Mode names the types of cluster.
//
// An FE that starts without metadata either joins an existing cluster, or founds one: it creates a new, empty cluster
// with a new cluster ID. The program doris-guard keeps an FE from founding a cluster unless the operator allows it.
//
// # The model
//
// A Cluster is everything that is known at one moment. It comes from three sources:
//
//   - Groups come from the spec and Kubernetes: each StatefulSet, how many nodes it should have, and its pods.
//   - The Survey comes from Doris: the master, the nodes that it lists, and the health of the tablets.
//   - The Intent is the operator's record of what cannot be observed, such as which nodes it has begun to remove.
//
// A pod is what Kubernetes runs, and a node is what Doris lists. A member joins the two by their ordinal in a group.
// Either may be missing: a new pod has no node until it adds itself, and a node outlives a deleted pod. A member is
// wanted if the spec asks for its ordinal, and surplus otherwise.
//
// # Decisions
//
// Each decision is a function from a Cluster to a Decision, which holds at most one Step. The controller takes the
// step, observes the cluster again, and asks again. No decision depends on which step came before, so a crash or an
// edit of the spec between two steps needs no special handling.
//
//   - UpdateIntent keeps the Intent up to date, including the size of each StatefulSet.
//   - ScaleIn decommissions and drops the nodes that the spec does not want.
//   - Rollout restarts outdated pods.
//   - Founding and EndRecovery control when an FE may create a cluster, or recover one.
//   - ProvideAccount and SetAdminPassword set up accounts.
//
// # Safety rules
//
//   - No node is decommissioned or dropped unless the Survey is trusted: there is a master, its cluster ID is the
//     recorded one, and no FE is in another cluster.
//   - A StatefulSet shrinks only after Doris has stopped listing the nodes of the pods that go, unless an autoscaler
//     controls its size.
//   - The operator never drops a classic cluster's backend that holds tablets. It decommissions the backend, and
//     Doris drops it once it is empty.
//   - A live follower is dropped only while all followers are alive, and the master is never dropped.
//   - A rollout restarts a healthy node only while the Survey is trusted and all other nodes are alive. A classic
//     backend also waits until the tablets are healthy, if the operator's account may read their health.
//   - A restart that would erase data needs the user's consent.
//
// Start with cluster.go and member.go, and then read scalein.go and rollout.go. The client begins in client.go.
package doris
