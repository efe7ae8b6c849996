package disaggregated

import (
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

func tokenSecretName(cluster nodegroup.Cluster) string {
	return cluster.ObjectName("token")
}

// renderToken returns a Secret with the shared meta service's token. The pods refer to it, so that the token appears
// in no pod spec.
func renderToken(state State) ([]runtime.ApplyConfiguration, error) {
	if !state.usesSharedMetaService() {
		return nil, nil
	}

	secret := corev1ac.Secret(tokenSecretName(state.Cluster), state.Cluster.Namespace).
		WithData(map[string][]byte{nodegroup.TokenKey: []byte(state.metaServiceToken)})

	return []runtime.ApplyConfiguration{secret}, nil
}
