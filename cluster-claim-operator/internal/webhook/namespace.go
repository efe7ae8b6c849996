package webhook

import (
	"context"
	"fmt"
	"net/http"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
)

// handleNamespaceDeletion refuses to delete a namespace that holds a cluster. It refuses administrators too: whoever
// means to destroy a cluster can delete the cluster first.
func (w Webhook) handleNamespaceDeletion(ctx context.Context, request admission.Request) admission.Response {
	cluster, err := w.describeAnyCluster(ctx, request.Name)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}

	if cluster == "" {
		return admission.Allowed("")
	}

	return admission.Denied(fmt.Sprintf(
		"namespace %s holds %s, which would be destroyed with its data. "+
			"If you mean that, delete it first, and wait until it has gone",
		request.Name, cluster))
}

// describeAnyCluster names one of the clusters in a namespace. It returns "" if there is none.
func (w Webhook) describeAnyCluster(ctx context.Context, namespace string) (string, error) {
	var managers clusterv1.ClusterManagerList
	if err := w.live.List(ctx, &managers, client.InNamespace(namespace), client.Limit(1)); err != nil {
		return "", fmt.Errorf("listing ClusterManagers: %w", err)
	}

	if len(managers.Items) > 0 {
		return "the cluster of ClusterManager " + managers.Items[0].Name, nil
	}

	// An orphaned cluster has no ClusterManager, but still has the operator's label.
	orphans, err := capi.Cluster.List(ctx, w.live, client.InNamespace(namespace), client.HasLabels{provider.IDLabel})
	if err != nil {
		return "", err
	}

	if len(orphans) > 0 {
		return "Cluster API's Cluster " + orphans[0].GetName(), nil
	}

	return "", nil
}
