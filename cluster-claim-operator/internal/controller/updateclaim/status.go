package updateclaim

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/shared/component"
)

func status(claim *claimv1.ClusterUpdateClaim, state claims.State, report component.Report) []metav1.Condition {
	claims.SetStatus(&claim.Status.ClaimStatus, state, report)

	if basis := state.Request.Basis; basis != nil {
		claim.Status.CurrentMasterNum = basis.MasterNum
		claim.Status.CurrentWorkerNum = basis.WorkerNum
	}

	return nil
}
