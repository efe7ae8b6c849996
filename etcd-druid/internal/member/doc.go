// Package member is the contract between the operator and the agent that runs each etcd member. It is the only package
// through which these two programs talk to each other. It holds types and pure functions, and does no I/O.
//
// The operator sends an agent three things, and gets a report back:
//
//   - A [Config], in a ConfigMap, says how the members of a cluster are set up (config.go and layout.go).
//   - An [Order], in an annotation of the pod, tells the agent to do something (order.go).
//   - A [BackupRequest], in another annotation, does the same for the backup container (backup_request.go).
//   - A [Report], over HTTP, says what the volume holds and how etcd is doing (report.go). Start reading there.
//
// The agent runs etcd on whatever data it finds, without asking. It does anything else only on an order that quotes the
// token in its report.
//
// Pods keep running when the operator is upgraded, so an operator talks to agents of earlier releases. A type here may
// gain fields, but the JSON name and the meaning of a field must never change.
package member
