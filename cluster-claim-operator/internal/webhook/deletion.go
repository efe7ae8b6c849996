package webhook

import (
	"context"
	"fmt"
	"net/http"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/records"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
)

// admitDeletion keeps a claim that has been carried out. It may go with its namespace, since the operator then keeps a copy.
func (g Gate) admitDeletion(ctx context.Context, c *change) error {
	carriedOut, err := g.isCarriedOut(ctx, seal.ClaimOf(c.before))
	if err != nil || !carriedOut {
		return err
	}

	deletion, err := records.NamespaceDeletion(ctx, g.Live, c.Namespace)
	if err != nil || deletion != nil {
		return err
	}

	allowed, err := g.isAdministrator(ctx, c)
	if err != nil || allowed {
		return err
	}

	return refuse("this claim is the record of an approval, and only an administrator can delete it. " +
		"To delete a cluster, delete its ClusterManager. To ask again, write a claim with another name")
}

// keepFinalizer puts back what holds a record until it has been copied.
func (g Gate) keepFinalizer(ctx context.Context, c *change) error {
	dropped := controllerutil.ContainsFinalizer(c.before, claims.Finalizer) && !controllerutil.ContainsFinalizer(c.after, claims.Finalizer)
	if !dropped || seal.Fulfilled(c.before) == nil {
		return nil
	}

	allowed, err := g.isAdministrator(ctx, c)
	if err == nil && !allowed {
		controllerutil.AddFinalizer(c.after, claims.Finalizer)
	}

	return err
}

// guardNamespace refuses administrators too. Whoever means to destroy a cluster can say so by deleting it.
func (g Gate) guardNamespace(ctx context.Context, request admission.Request) admission.Response {
	held, err := g.clusterIn(ctx, request.Name)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}

	if held == "" {
		return admission.Allowed("")
	}

	return admission.Denied(fmt.Sprintf("namespace %s holds %s, which would be destroyed with its data. "+
		"If you mean that, delete it first, and wait until it has gone", request.Name, held))
}

// clusterIn names any cluster that a namespace holds.
func (g Gate) clusterIn(ctx context.Context, namespace string) (string, error) {
	var managers clusterv1.ClusterManagerList
	if err := g.Live.List(ctx, &managers, client.InNamespace(namespace), client.Limit(1)); err != nil {
		return "", fmt.Errorf("listing ClusterManagers: %w", err)
	}

	if len(managers.Items) > 0 {
		return "the cluster of ClusterManager " + managers.Items[0].Name, nil
	}

	orphans, err := capi.Cluster.List(ctx, g.Live, client.InNamespace(namespace), client.HasLabels{capi.IDLabel})
	if err != nil || len(orphans) == 0 {
		return "", err
	}

	return "Cluster API's Cluster " + orphans[0].GetName(), nil
}
