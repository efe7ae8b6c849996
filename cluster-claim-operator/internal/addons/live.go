package addons

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// The workloads without which an application has no Services, names, logs or webhooks.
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

	// A CNI that implements Services takes kube-proxy's place, which is then given no node.
	if id == kubeProxyID && foreignkind.Number(live, "status", "desiredNumberScheduled") == 0 {
		return false
	}

	return foreignkind.Number(live, "status", "numberReady") == 0
}

// withoutServerFields returns an object without the fields that change although nobody has edited it.
func withoutServerFields(object *unstructured.Unstructured) map[string]any {
	content := object.DeepCopy()
	dropServerFields(content)

	return content.Object
}

// fingerprint changes when either the desired object or the live one does.
func fingerprint(desired, live *unstructured.Unstructured) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%s %s %#v", live.GetUID(), live.GetResourceVersion(), desired.Object))
}

// countWorkers reads a page at a time, since the owner decides how many Nodes there are.
func countWorkers(ctx context.Context, api client.Client) (all, ready int32, err error) {
	const pageSize = 100

	continueToken := ""

	for {
		var page corev1.NodeList
		if err := api.List(ctx, &page, client.Limit(pageSize), client.Continue(continueToken)); err != nil {
			return 0, 0, err
		}

		for _, node := range page.Items {
			all++

			if slices.ContainsFunc(node.Status.Conditions, isNodeReady) {
				ready++
			}
		}

		continueToken = page.Continue
		if continueToken == "" {
			return all, ready, nil
		}
	}
}

func isNodeReady(condition corev1.NodeCondition) bool {
	return condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue
}
