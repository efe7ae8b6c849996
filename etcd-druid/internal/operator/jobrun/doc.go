// Package jobrun tells how a Job has ended, from the containers that do its work.
//
// The Job's own status is not enough. Admission may inject a sidecar that never exits, and then neither the pod nor
// the Job ever ends. The package belongs to the etcd-druid program; start at Run. Only Run.StopFailedPods writes to
// the API server.
package jobrun
