// Package kind gives Ginkgo specs access to the kind cluster that hack/cluster has created: its API server, its
// nodes and the operators that run in it. Only the end-to-end suites import it.
//
// Start with kind.go, which runs a suite and connects to the cluster, and command.go, which runs programs. Each of
// the other files covers one thing that a spec can set up or break.
//
// A helper that returns no error fails the spec when it cannot do its job. The helpers stop nodes and uninstall
// operators, so they must never be pointed at any other cluster.
package kind
