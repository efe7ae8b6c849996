package disaggregated

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/shared/component"
)

// updateStatus fills in the kind's own status fields, and returns its conditions.
func updateStatus(resource *Resource, state State, report component.Report) []metav1.Condition {
	builder := statusBuilder{
		state:    state,
		report:   report,
		previous: resource.Status,
		status: disaggregatedv1.ClusterStatus{
			Progress:      resource.Status.Progress,
			ClusterHealth: disaggregatedv1.ClusterHealth{Health: disaggregatedv1.Green},
		},
	}

	builder.addFrontends()

	for _, group := range state.computeGroups {
		builder.addComputeGroup(group)
	}

	if state.usesSharedMetaService() {
		builder.addSharedMetaService()
		builder.copyCountsToComputeClusters()
	} else {
		builder.addOwnMetaService()
	}

	resource.Status = builder.status

	return state.Conditions()
}

// statusBuilder builds a new status, one group at a time.
type statusBuilder struct {
	state    State
	report   component.Report
	previous disaggregatedv1.ClusterStatus
	status   disaggregatedv1.ClusterStatus
}

func (b *statusBuilder) addFrontends() {
	summary := b.state.Summarize(statefulSetName(b.state.Cluster.Name, typeFrontend), b.report)
	b.lowerHealth(summary)

	b.status.ClusterHealth.FEAvailable = summary.ReadyCount() > 0
	b.status.FEStatus = disaggregatedv1.FEStatus{
		GroupStatus: summary.DisaggregatedStatus(),
		ClusterID:   b.state.ClusterID(),
	}
}

func (b *statusBuilder) addOwnMetaService() {
	summary := b.state.Summarize(statefulSetName(b.state.Cluster.Name, typeMetaService), b.report)
	b.lowerHealth(summary)

	b.status.MetaServiceStatus = &disaggregatedv1.MetaServiceStatus{
		GroupStatus:         summary.DisaggregatedStatus(),
		MetaServiceEndpoint: b.metaServiceEndpoint(),
	}
}

func (b *statusBuilder) addSharedMetaService() {
	b.status.MsEndpoint = b.metaServiceEndpoint()

	b.status.InstanceID = b.state.instance.ID
	if b.status.InstanceID == "" {
		b.status.InstanceID = b.previous.InstanceID
	}
}

// metaServiceEndpoint keeps the previous value while the state is invalid, because the resolved endpoint may then
// have a default port in place of the real one.
func (b *statusBuilder) metaServiceEndpoint() string {
	switch {
	case b.state.IsValid():
		return b.state.metaServiceEndpoint
	case b.previous.MetaServiceStatus != nil:
		return b.previous.MetaServiceStatus.MetaServiceEndpoint
	default:
		return b.previous.MsEndpoint
	}
}

func (b *statusBuilder) addComputeGroup(group computeGroup) {
	summary := b.state.Summarize(group.statefulSet, b.report)

	if group.isRemoved {
		summary.Desired = 0
	} else {
		b.countComputeGroup(summary)
	}

	b.lowerHealth(summary)

	compute := disaggregatedv1.ComputeStatus{
		GroupStatus:       summary.DisaggregatedStatus(),
		StatefulsetName:   group.statefulSet,
		ServiceName:       group.service,
		Replicas:          summary.Size,
		AvailableReplicas: summary.ReadyCount(),
	}

	if b.state.usesSharedMetaService() {
		b.status.ComputeClusterStatuses = append(b.status.ComputeClusterStatuses, disaggregatedv1.ComputeClusterStatus{
			ComputeStatus:      compute,
			ComputeClusterName: group.name,
			ClusterID:          group.clusterID,
		})

		return
	}

	b.status.ComputeGroupStatuses = append(b.status.ComputeGroupStatuses, disaggregatedv1.ComputeGroupStatus{
		ComputeStatus:  compute,
		UniqueID:       group.name,
		ComputeGroupID: summary.ComputeGroupID,
	})
}

func (b *statusBuilder) countComputeGroup(summary common.GroupSummary) {
	health := &b.status.ClusterHealth
	health.CGCount++

	if summary.ReadyCount() == 0 {
		return
	}

	health.CGAvailableCount++

	if summary.ReadyCount() >= summary.Desired {
		health.CGFullAvailableCount++
	}
}

// copyCountsToComputeClusters fills in the fields under which the shape with disMS reports the same counts.
func (b *statusBuilder) copyCountsToComputeClusters() {
	health := &b.status.ClusterHealth
	health.CCCount = health.CGCount
	health.CCAvailableCount = health.CGAvailableCount
	health.CCFullAvailableCount = health.CGFullAvailableCount
}

// lowerHealth makes the cluster's health no better than that of one group.
func (b *statusBuilder) lowerHealth(summary common.GroupSummary) {
	health := &b.status.ClusterHealth
	isScaledToZero := summary.Exists && summary.Desired == 0

	switch {
	case summary.ReadyCount() == 0 && !isScaledToZero:
		health.Health = disaggregatedv1.Red
	case summary.ReadyCount() < summary.Desired && health.Health == disaggregatedv1.Green:
		health.Health = disaggregatedv1.Yellow
	}
}
