package driverset

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

func renderAlerts(s State) ([]runtime.ApplyConfiguration, error) {
	if !s.serves[platform.PrometheusRule] {
		return nil, nil
	}

	rule := func(name, severity string, percent int) foreignkind.Fields {
		return foreignkind.Fields{
			"alert":  name,
			"for":    "5s",
			"labels": foreignkind.Fields{"severity": severity},
			"expr": fmt.Sprintf(`kubelet_volume_stats_used_bytes / kubelet_volume_stats_capacity_bytes > %d / 100
and on (namespace, persistentvolumeclaim) (kube_persistentvolumeclaim_info and on (storageclass) kube_storageclass_info{provisioner=~"%s|%s"})`, percent, csi.RBDDriver, csi.CephFSDriver),
			"annotations": foreignkind.Fields{"description": fmt.Sprintf(
				"Claim {{ $labels.namespace }}/{{ $labels.persistentvolumeclaim }} is over %d%% full. "+
					"Grow it, or delete data.", percent)},
		}
	}

	rules := []foreignkind.Fields{rule("PersistentVolumeUsageNearFull", "warning", 75), rule("PersistentVolumeUsageCritical", "critical", 85)}

	return []runtime.ApplyConfiguration{platform.PrometheusRule.Render(
		metav1.ObjectMeta{Namespace: s.set.Namespace, Name: "prometheus-pvc-rules", Labels: s.set.Spec.AlertLabels},
		foreignkind.Fields{"spec": foreignkind.Fields{"groups": []foreignkind.Fields{{"name": "volume-usage", "rules": rules}}}})}, nil
}
