package webhook

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
)

// readManager returns the ClusterManager that a claim names, or nil if there is none.
func (w Webhook) readManager(ctx context.Context, claim seal.Claim) (*clusterv1.ClusterManager, error) {
	// The client refuses to look an invalid name up.
	if len(validation.IsDNS1123Subdomain(claim.ClusterName())) > 0 {
		return nil, nil
	}

	key := client.ObjectKey{Namespace: claim.GetNamespace(), Name: claim.ClusterName()}
	manager := &clusterv1.ClusterManager{}

	err := w.live.Get(ctx, key, manager)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}

	if err != nil {
		return nil, fmt.Errorf("reading ClusterManager %s: %w", key.Name, err)
	}

	return manager, nil
}

// isCarriedOut reports whether the operator has acted on a claim.
func (w Webhook) isCarriedOut(ctx context.Context, claim seal.Claim) (bool, error) {
	if err := seal.CheckFormat(claim); err != nil {
		return false, forbidden(err.Error())
	}

	if seal.RecordedApproval(claim) != nil {
		return true, nil
	}

	// The ClusterManager has the approval a moment before the claim does.
	manager, err := w.readManager(ctx, claim)
	if err != nil {
		return false, err
	}

	if manager == nil {
		return false, nil
	}

	for _, approval := range seal.UnverifiedGrant(manager).Approvals() {
		if approval.UID == claim.GetUID() {
			return true, nil
		}
	}

	return false, nil
}

// checkedSpec is the result of checking what a claim asks for.
type checkedSpec struct {
	// desired is the cluster as it would be after the claim.
	desired clusterspec.Cluster
	// updated is the ClusterManager that an update claim is about. It is nil if there is none, and for a ClusterClaim.
	updated *clusterv1.ClusterManager
	// problem names the first invalid field. It is empty if there is none.
	problem string
	// isTemporary is true if the same spec may be valid at another time.
	isTemporary bool
	warnings    []string
}

// checkSpec validates the spec of the claim that is being written. An error means that it could not.
func (w Webhook) checkSpec(ctx context.Context, change *change) (checkedSpec, error) {
	claim := seal.ClaimOf(change.after)

	manager, err := w.readManager(ctx, claim)
	if err != nil {
		return checkedSpec{}, err
	}

	if update, isUpdate := claim.Spec.(claimv1.UpdateSpec); isUpdate {
		return checkUpdateSpec(update, manager), nil
	}

	return w.checkClaimSpec(change, claim.Spec.(claimv1.ClaimSpec), manager), nil
}

func (w Webhook) checkClaimSpec(change *change, spec claimv1.ClaimSpec, manager *clusterv1.ClusterManager) checkedSpec {
	checked := checkedSpec{
		desired:  clusterspec.FromClaim(spec),
		warnings: clusterspec.UnsupportedInClaim(spec).Sentences(),
	}

	// A password that is still encrypted here could not be decrypted, so it was made for another cluster.
	if change.bringsEncryptedPassword || seal.IsEncrypted(spec.VSphere.Password) {
		return checked.withProblem(clusterspec.InClaim, clusterspec.FieldError{
			Field: "vsphere.vmPassword",
			Text:  "was encrypted for another claim. Write the password itself",
		})
	}

	if err := w.config.CheckNew(checked.desired); err != nil {
		return checked.withProblem(clusterspec.InClaim, err)
	}

	if manager != nil {
		return checked.withProblem(clusterspec.InClaim, clusterspec.FieldError{
			Field:     "shape.clusterName",
			Text:      "is taken. Choose another name",
			Temporary: true,
		})
	}

	return checked
}

func checkUpdateSpec(spec claimv1.UpdateSpec, manager *clusterv1.ClusterManager) checkedSpec {
	if manager == nil {
		return checkedSpec{warnings: []string{"spec.clusterName names no cluster, so this claim cannot be approved"}}
	}

	present := clusterspec.FromManager(manager)
	checked := checkedSpec{desired: present.Updated(spec), updated: manager}

	if err := clusterspec.CheckUpdate(present, checked.desired, rollout.NewestVersionRun(manager)); err != nil {
		return checked.withProblem(clusterspec.InUpdate, err)
	}

	return checked
}

func (c checkedSpec) withProblem(fieldNames clusterspec.FieldNames, err error) checkedSpec {
	c.problem = fieldNames.Explain(err)
	c.isTemporary = clusterspec.IsTemporary(err)

	return c
}
