package clusterclaim

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

func status(claim *claimv1.ClusterClaim, state claims.State, report component.Report) []metav1.Condition {
	claims.SetStatus(&claim.Status, state, report)

	return nil
}

func unsupportedFields(claim *claimv1.ClusterClaim, _ claims.State) unsupported.Fields {
	return clusterspec.UnsupportedInClaim(claim.Spec)
}
