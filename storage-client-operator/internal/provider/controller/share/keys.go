package share

import (
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

// The keys of a share's Secret, which has the same name as the share.
const (
	ProvisionerID  = "provisionerID"
	ProvisionerKey = "provisionerKey"
	NodeID         = "nodeID"
	NodeKey        = "nodeKey"
)

func renderKeys(state State) ([]runtime.ApplyConfiguration, error) {
	if !state.desired.granted {
		return nil, nil
	}

	current := state.desired.current
	users := state.observed.Users

	secret := corev1ac.Secret(state.share.Name, state.share.Namespace).WithData(map[string][]byte{
		ProvisionerID:  []byte(current.provisioner),
		ProvisionerKey: []byte(users[current.provisioner].Key),
		NodeID:         []byte(current.node),
		NodeKey:        []byte(users[current.node].Key),
	})

	return []runtime.ApplyConfiguration{secret}, nil
}
