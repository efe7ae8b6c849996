package common

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// RenderGuardOrders returns the ConfigMap that tells doris-guard which FEs have been dropped, if the FEs have a guard.
func (s State) RenderGuardOrders() ([]runtime.ApplyConfiguration, error) {
	if !s.Cluster.IsGuarded() {
		return nil, nil
	}

	droppedFEs := strings.Join(s.intent.Dropped, "\n")

	configMap := corev1ac.ConfigMap(s.Cluster.GuardConfigMap(), s.Cluster.Namespace).
		WithData(map[string]string{guardcontract.DroppedFile: droppedFEs})

	return []runtime.ApplyConfiguration{configMap}, nil
}
