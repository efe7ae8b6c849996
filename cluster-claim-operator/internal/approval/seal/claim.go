package seal

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
)

// Claim is a ClusterClaim or a ClusterUpdateClaim, for code that treats both alike.
type Claim struct {
	client.Object
	// Spec is a copy of the object's claimv1.ClaimSpec or claimv1.UpdateSpec.
	Spec any
	// Status points into the object.
	Status *claimv1.ClaimStatus
}

// ClaimOf wraps a ClusterClaim or a ClusterUpdateClaim. It panics on any other kind.
func ClaimOf(object client.Object) Claim {
	if update, isUpdate := object.(*claimv1.ClusterUpdateClaim); isUpdate {
		return Claim{Object: update, Spec: update.Spec, Status: &update.Status.ClaimStatus}
	}

	claim := object.(*claimv1.ClusterClaim)

	return Claim{Object: claim, Spec: claim.Spec, Status: &claim.Status}
}

// ClusterName returns the name of the ClusterManager that the claim is about.
func (c Claim) ClusterName() string {
	if update, isUpdate := c.Spec.(claimv1.UpdateSpec); isUpdate {
		return update.ClusterName
	}

	return c.Spec.(claimv1.ClaimSpec).ClusterName
}
