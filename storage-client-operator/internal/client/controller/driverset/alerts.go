package driverset

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

const (
	nearFullPercent = 75
	criticalPercent = 85

	// usageQuery takes a percentage and the names of the two drivers. It selects their claims that are fuller.
	usageQuery = "kubelet_volume_stats_used_bytes / kubelet_volume_stats_capacity_bytes > %d / 100\n" +
		"and on (namespace, persistentvolumeclaim) (kube_persistentvolumeclaim_info " +
		`and on (storageclass) kube_storageclass_info{provisioner=~"%s|%s"})`

	usageDescription = "Claim {{ $labels.namespace }}/{{ $labels.persistentvolumeclaim }} is over %d%% full. " +
		"Grow it, or delete data."
)

func renderAlerts(state State) ([]runtime.ApplyConfiguration, error) {
	if !state.serves[platform.PrometheusRule] {
		return nil, nil
	}

	group := foreignkind.Fields{
		"name": "volume-usage",
		"rules": []foreignkind.Fields{
			usageAlert("PersistentVolumeUsageNearFull", "warning", nearFullPercent),
			usageAlert("PersistentVolumeUsageCritical", "critical", criticalPercent),
		},
	}

	metadata := metav1.ObjectMeta{
		Namespace: state.set.Namespace,
		Name:      "prometheus-pvc-rules",
		Labels:    state.set.Spec.AlertLabels,
	}
	spec := foreignkind.Fields{"groups": []foreignkind.Fields{group}}

	return []runtime.ApplyConfiguration{platform.PrometheusRule.Render(metadata, foreignkind.Fields{"spec": spec})}, nil
}

func usageAlert(name, severity string, percent int) foreignkind.Fields {
	return foreignkind.Fields{
		"alert":       name,
		"expr":        fmt.Sprintf(usageQuery, percent, csi.RBDDriver, csi.CephFSDriver),
		"for":         "5s",
		"labels":      foreignkind.Fields{"severity": severity},
		"annotations": foreignkind.Fields{"description": fmt.Sprintf(usageDescription, percent)},
	}
}
