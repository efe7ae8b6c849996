package etcdcluster

import (
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/shared/convert"
)

func renderService(state State) ([]runtime.ApplyConfiguration, error) {
	if state.isManaged() {
		return nil, nil
	}

	cluster := state.Cluster

	spec := convert.Must[*corev1ac.ServiceSpecApplyConfiguration](corev1.ServiceSpec{
		ClusterIP: corev1.ClusterIPNone,
		Ports:     cluster.Spec.Ports,
		Selector:  serviceSelector(state),
	})

	// The conversion turns an unset target port into 0. Applying that would undo the API server's default each time.
	for i, port := range spec.Ports {
		if port.TargetPort != nil && isZeroPort(*port.TargetPort) {
			spec.Ports[i].TargetPort = nil
		}
	}

	service := corev1ac.Service(cluster.Spec.ServiceName, cluster.Namespace).
		WithLabels(cluster.Labels).
		WithSpec(spec)

	return []runtime.ApplyConfiguration{service}, nil
}

func isZeroPort(port intstr.IntOrString) bool {
	return port.IntVal == 0 && port.StrVal == ""
}

// serviceSelector leaves out a new label until every pod has it. The other pods would lose their DNS names, and the
// cluster would lose its quorum.
func serviceSelector(state State) map[string]string {
	wanted := state.Cluster.Spec.Template.Labels

	isNew := state.Service == nil || state.StatefulSet == nil
	if isNew || allPodsHaveLabels(state.StatefulSet, wanted) {
		return wanted
	}

	onOldAndNewPods := map[string]string{}

	for key, value := range wanted {
		if selected, isSelected := state.Service.Spec.Selector[key]; isSelected && selected == value {
			onOldAndNewPods[key] = value
		}
	}

	// A Service with no selector would have no endpoints at all.
	if len(onOldAndNewPods) == 0 {
		return wanted
	}

	return onOldAndNewPods
}

func allPodsHaveLabels(set *appsv1.StatefulSet, wanted map[string]string) bool {
	isStatusCurrent := set.Status.ObservedGeneration == set.Generation
	isRolledOut := isStatusCurrent && set.Status.UpdatedReplicas >= set.Status.Replicas

	return isRolledOut && maps.Equal(set.Spec.Template.Labels, wanted)
}
