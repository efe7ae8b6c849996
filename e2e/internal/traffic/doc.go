// Package traffic keeps an etcd cluster busy with concurrent clients, and checks what they saw. The etcd suite
// uses it. It talks only to etcd, never to Kubernetes.
//
// The clients use two sets of keys:
//
//   - Registers are a few shared keys that every client reads, writes and compares-and-swaps. Their history must be
//     linearizable.
//   - The ledger is a set of keys that are each written once. No acknowledged key may go missing.
//
// Start with traffic.go, which runs the clients. history.go and linearizability.go hold the checks.
package traffic
