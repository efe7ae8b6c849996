// Package agentpods runs the real etcd-agent and a stock etcd as local processes, as a member's pod would. It is for
// tests only. A test plays the operator and the kubelet: it writes orders, reads reports, and stops or crashes pods.
//
// Start with cluster.go and pod.go. Call Main from TestMain, create a Cluster, and then call Found or Pod on it.
//
// Each pod gets its own loopback address and temporary directory. The package needs no Kubernetes, connects only to
// those addresses, and signals only processes that it has started.
package agentpods
