package etcd

import (
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

// renderServiceAccount gives the members an identity and no rights: they never call the API server.
func renderServiceAccount(s State) ([]runtime.ApplyConfiguration, error) {
	d := s.Design
	return []runtime.ApplyConfiguration{
		corev1ac.ServiceAccount(d.Name, d.Namespace).
			WithLabels(d.childLabels(d.Name, "etcd-service-account")).
			WithAnnotations(d.Spec.ServiceAccountAnnotations).
			WithAutomountServiceAccountToken(!s.Settings.DisableEtcdServiceAccountAutomount),
	}, nil
}
