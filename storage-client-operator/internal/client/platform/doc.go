// Package platform has what storage-client-operator must know about the cluster that it runs in: the kinds that
// only some clusters have, the cluster's identity, and the names that the operator's packages share.
//
// It only reads from Kubernetes.
package platform
