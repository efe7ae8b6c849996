package clustermanager

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
)

func renderClusterAPI(state State) ([]runtime.ApplyConfiguration, error) {
	cluster, usesClusterAPI := state.provider.(capi.State)
	if !usesClusterAPI {
		return nil, nil
	}

	return cluster.Render(), nil
}
