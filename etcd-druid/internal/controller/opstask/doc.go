// Package opstask is the controller of the EtcdOpsTask kind, in the etcd-druid program.
//
// It admits a task, assigns it to its Etcd, and keeps the result. The Etcd's controller does the work, so this one
// never touches a member: it writes only the task and the assignment in the Etcd's records. Start at registry.go,
// and then read decide.go.
package opstask
