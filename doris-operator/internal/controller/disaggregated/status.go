package disaggregated

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/component"
)

func status(resource *Resource, s State, _ component.Report) []metav1.Condition {
	before := resource.Status
	registered := s.Cluster.Mode == doris.Registered
	status := disaggregatedv1.ClusterStatus{Progress: before.Progress}
	health := &status.ClusterHealth
	health.Health = disaggregatedv1.Green
	of := func(name string, wanted int32) apicommon.GroupStatus {
		summary := s.Summary(name)
		if ready := len(summary.Running); ready == 0 && (wanted > 0 || !summary.Exists) {
			health.Health = disaggregatedv1.Red
		} else if ready < int(wanted) && health.Health == disaggregatedv1.Green {
			health.Health = disaggregatedv1.Yellow
		}

		return clusterspec.GroupStatus(summary, wanted)
	}

	// With an obstacle, the endpoint may rest on a default.
	endpoint := s.Extra.endpoint
	if !s.Obstacle.Done() {
		endpoint = before.MsEndpoint + cmp.Or(before.MetaServiceStatus, &disaggregatedv1.MetaServiceStatus{}).MetaServiceEndpoint
	}

	fe := setName(resource.Name, "fe")
	status.FEStatus = disaggregatedv1.FEStatus{GroupStatus: of(fe, clusterspec.Wanted(s, fe)), ClusterID: s.ClusterID()}
	health.FEAvailable = status.FEStatus.AvailableStatus == apicommon.Available

	if ms := setName(resource.Name, "ms"); registered {
		status.InstanceID = cmp.Or(s.Extra.instance.ID, before.InstanceID)
		status.MsEndpoint = endpoint
	} else {
		status.MetaServiceStatus = &disaggregatedv1.MetaServiceStatus{
			GroupStatus:         of(ms, clusterspec.Wanted(s, ms)),
			MetaServiceEndpoint: endpoint,
		}
	}

	for _, group := range s.Extra.compute {
		summary := s.Summary(group.set)
		wanted := int32(0)
		ready := int32(len(summary.Running)) //nolint:gosec // A StatefulSet's pods.
		if !group.removed {
			wanted = clusterspec.Wanted(s, group.set)
			count(health, ready, wanted)
		}

		compute := disaggregatedv1.ComputeStatus{
			GroupStatus:       of(group.set, wanted),
			StatefulsetName:   group.set,
			ServiceName:       group.service,
			Replicas:          summary.Size,
			AvailableReplicas: ready,
		}

		if registered {
			status.ComputeClusterStatuses = append(status.ComputeClusterStatuses, disaggregatedv1.ComputeClusterStatus{
				ComputeStatus:      compute,
				ComputeClusterName: group.name,
				ClusterID:          group.clusterID,
			})
		} else {
			status.ComputeGroupStatuses = append(status.ComputeGroupStatuses, disaggregatedv1.ComputeGroupStatus{
				ComputeStatus:  compute,
				UniqueID:       group.name,
				ComputeGroupID: summary.ComputeGroupID,
			})
		}
	}

	if registered {
		health.CCCount = health.CGCount
		health.CCAvailableCount = health.CGAvailableCount
		health.CCFullAvailableCount = health.CGFullAvailableCount
	}

	resource.Status = status

	return nil
}

func count(health *disaggregatedv1.ClusterHealth, ready, wanted int32) {
	health.CGCount++

	if ready > 0 {
		health.CGAvailableCount++
	}

	if ready > 0 && ready >= wanted {
		health.CGFullAvailableCount++
	}
}
