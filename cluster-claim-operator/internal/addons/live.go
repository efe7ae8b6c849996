package addons

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// The essential workloads. Services need kube-proxy, logs and webhooks need the tunnel, and DNS needs CoreDNS.
var (
	kubeProxyID = ID{Group: "apps", Kind: "DaemonSet", Namespace: metav1.NamespaceSystem, Name: kubeProxyName}
	tunnelID    = ID{Group: "apps", Kind: "DaemonSet", Namespace: metav1.NamespaceSystem, Name: TunnelAgent}
	coreDNSID   = ID{Group: "apps", Kind: "Deployment", Namespace: metav1.NamespaceSystem, Name: coreDNSName}
)

// isTakenOver reports whether the owner has made the object, or has removed the operator's label from it.
func isTakenOver(live *unstructured.Unstructured) bool {
	return live.GetLabels()[Label] != "true"
}

// isDown reports whether an essential workload is missing or has no ready pod, whoever maintains it.
func isDown(id ID, live *unstructured.Unstructured) bool {
	if !slices.Contains([]ID{kubeProxyID, tunnelID, coreDNSID}, id) {
		return false
	}

	if live == nil {
		return true
	}

	if id == coreDNSID {
		return foreignkind.Number(live, "status", "readyReplicas") == 0
	}

	// If the CNI implements Services, the owner makes kube-proxy select no node. That is not a failure.
	if id == kubeProxyID && foreignkind.Number(live, "status", "desiredNumberScheduled") == 0 {
		return false
	}

	return foreignkind.Number(live, "status", "numberReady") == 0
}
