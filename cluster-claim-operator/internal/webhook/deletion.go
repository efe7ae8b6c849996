package webhook

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/records"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
)

// admitDeletion lets only an administrator delete a claim that has been carried out, since it records an approval.
func (w Webhook) admitDeletion(ctx context.Context, change *change) error {
	isCarriedOut, err := w.isCarriedOut(ctx, seal.ClaimOf(change.before))
	if err != nil {
		return err
	}

	if !isCarriedOut {
		return nil
	}

	namespaceDeletion, err := records.NamespaceDeletion(ctx, w.live, change.Namespace)
	if err != nil {
		return err
	}

	// A claim may go with its namespace, because the controller then archives it.
	if namespaceDeletion != nil {
		return nil
	}

	isAdministrator, err := w.isAdministrator(ctx, change)
	if err != nil {
		return err
	}

	if !isAdministrator {
		return forbidden("this claim is the record of an approval, and only an administrator can delete it. " +
			"To delete a cluster, delete its ClusterManager. To ask again, write a claim with another name")
	}

	return nil
}

// keepFinalizer puts the finalizer back on a claim that has been carried out, unless an administrator removes it.
// The finalizer holds the claim until the controller has archived it.
func (w Webhook) keepFinalizer(ctx context.Context, change *change) error {
	if !change.removesFinalizer(claimv1.Finalizer) || seal.RecordedApproval(change.before) == nil {
		return nil
	}

	isAdministrator, err := w.isAdministrator(ctx, change)
	if err != nil {
		return err
	}

	if !isAdministrator {
		controllerutil.AddFinalizer(change.after, claimv1.Finalizer)
	}

	return nil
}
