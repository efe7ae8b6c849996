package metaservice

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/component"
)

// updateStatus fills in the kind's own status fields, and returns its conditions.
func updateStatus(resource *Resource, state State, report component.Report) []metav1.Condition {
	metaService := state.Summarize(statefulSetName(resource.Name, doris.MetaService), report)
	recycler := state.Summarize(statefulSetName(resource.Name, doris.Recycler), report)

	status := &resource.Status
	status.FDBStatus = foundationDBStatus(state)
	status.MSStatus = metaService.DisaggregatedStatus()

	// A recycler that has been removed from the spec is reported until its StatefulSet is gone.
	status.RecyclerStatus = apicommon.GroupStatus{}
	if resource.Spec.Recycler != nil || recycler.Exists {
		status.RecyclerStatus = recycler.DisaggregatedStatus()
	}

	return state.Conditions()
}

func foundationDBStatus(state State) metaservicev1.FDBStatus {
	availability := apicommon.Unavailable
	if state.observedFDB.isAvailable {
		availability = apicommon.Available
	}

	return metaservicev1.FDBStatus{
		FDBResourceName: foundationDBName(state.Cluster.Name),
		FDBAddress:      state.observedFDB.connectionString,
		AvailableStatus: availability,
	}
}
