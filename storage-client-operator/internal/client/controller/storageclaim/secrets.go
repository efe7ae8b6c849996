package storageclaim

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

// clusterIDLabel marks a claim's Secrets. The claim's name could be too long for a label.
const clusterIDLabel = "storage.quartet.dev/cluster-id"

func renderSecrets(state State) ([]runtime.ApplyConfiguration, error) {
	if state.grant == nil {
		return nil, nil
	}

	var rendered []runtime.ApplyConfiguration
	for _, name := range slices.Sorted(maps.Keys(state.grant.Secrets)) {
		data := map[string][]byte{}
		for key, value := range state.grant.Secrets[name] {
			data[key] = []byte(value)
		}

		secret := corev1ac.Secret(name, state.namespace).
			WithLabels(map[string]string{clusterIDLabel: state.clusterID()}).
			WithData(data)

		rendered = append(rendered, secret)
	}

	return rendered, nil
}
