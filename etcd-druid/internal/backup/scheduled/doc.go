// Package scheduled takes one verified full snapshot of any etcd, and deletes the older snapshots that are no
// longer needed.
//
// It belongs to etcd-agent, whose command snapshot runs in the Jobs of an EtcdBackup. It only reads from etcd. It
// writes only to a store that is empty or holds its owner's snapshots, and does not talk to Kubernetes.
//
// Start with Run.Do in run.go. member.go chooses a member, snapshot.go downloads its snapshot, and store.go
// stores it. decide.go has the rules, as pure functions.
package scheduled
