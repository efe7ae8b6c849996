// Package localetcd configures, runs and calls the stock etcd process in a member's pod. It is part of etcd-agent.
// The supervisor uses all of it, and the backup container uses it to connect to etcd.
//
// Start with Settings, which describes the member, and then read process.go, which runs etcd, and probe.go, which
// checks its health. Only external.go and peers.go call other hosts, with the member's own certificates.
//
// The package keeps no state between calls, and does not touch the volume, a store or Kubernetes.
package localetcd
