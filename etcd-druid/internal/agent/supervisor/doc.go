// Package supervisor runs one etcd member inside its pod. It implements the commands install and run of etcd-agent.
// It talks to the operator only through package member: it reads orders from a file, and serves a report over HTTP.
// It has no Kubernetes client and never calls a store.
//
// Start with supervisor.go. One loop there owns the etcd process and the data directory. Ten times a second it
// observes the volume (observe.go), picks a step (decide.go) and carries it out (act.go).
//
// Other goroutines never start or stop etcd, or move its data directory. The HTTP handlers (http.go, report.go) read
// a copy of the state that the loop publishes, and probe etcd themselves. Slow orders run beside the loop (chores.go,
// visitor.go).
package supervisor
