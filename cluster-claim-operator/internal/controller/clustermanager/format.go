package clustermanager

import (
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// checkRecordFormats is blocked if a later release has written one of the ClusterManager's records. Taken for missing,
// such a record would be overwritten, and a deletion would leave the cluster running.
func checkRecordFormats(manager *clusterv1.ClusterManager) outcome.Outcome {
	if err := seal.CheckFormat(manager); err != nil {
		return recordTooNew(err)
	}

	if err := rollout.CheckFormat(manager); err != nil {
		return recordTooNew(err)
	}

	return outcome.Done()
}

func recordTooNew(err error) outcome.Outcome {
	return outcome.Blocked("RecordTooNew", "%v", err)
}
