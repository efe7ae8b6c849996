package etcd

import (
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

// renderServiceAccount gives the members an identity but no rights. They never call the API server.
func renderServiceAccount(state State) ([]runtime.ApplyConfiguration, error) {
	desired := state.Desired

	account := corev1ac.ServiceAccount(desired.Name, desired.Namespace).
		WithLabels(desired.childLabels(desired.Name, "etcd-service-account")).
		WithAnnotations(desired.Spec.ServiceAccountAnnotations).
		WithAutomountServiceAccountToken(!state.Settings.Etcd.DisableEtcdServiceAccountAutomount)

	return []runtime.ApplyConfiguration{account}, nil
}
