// Package etcdbackup is the controller of the EtcdBackup kind, in the etcd-druid program.
//
// It keeps a CronJob that runs either `etcd-agent snapshot` (job_agent.go) or the user's own Job (job_user.go), and
// reports how the runs have gone (runs.go). Start at registry.go. The controller never calls etcd or the store: all
// that it knows about them comes from the termination messages of the Jobs' pods.
package etcdbackup
