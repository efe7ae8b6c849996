package policy

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
)

const (
	finalizer = "claims.quartet.dev/policy"
	// syncPeriod is short, because no watch tells a policy that a cluster has changed.
	syncPeriod = 15 * time.Second
)

// Define describes the kind ClusterClaimPolicy to the library.
func Define() component.Definition[*policyv1.ClusterClaimPolicy, State] {
	return component.Definition[*policyv1.ClusterClaimPolicy, State]{
		Operator:  config.Operator,
		Finalizer: finalizer,
		New:       func() *policyv1.ClusterClaimPolicy { return &policyv1.ClusterClaimPolicy{} },
		Observe:   observe,
		Registry: component.Registry[State]{
			component.Action[State]{Name: "spec", Run: checkSpec},
		},
		Status:     status,
		Review:     review,
		Gauges:     []component.Gauge[*policyv1.ClusterClaimPolicy, State]{component.QuotaUse(quotaUse)},
		References: []client.Object{&corev1.Namespace{}},
		SyncPeriod: syncPeriod,
	}
}
