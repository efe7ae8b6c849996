// Package copytask is the controller of the EtcdCopyBackupsTask kind, in the etcd-druid program.
//
// It runs `etcd-agent copy` in a Job, once, and keeps the result. Start at registry.go. The controller never opens
// a store: all that it knows about the copy comes from the termination messages of the Job's pods.
package copytask
