package claims

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/quota"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

// SyncPeriod is the longest time between two passes over a claim.
const SyncPeriod = time.Minute

// Operator is what the controllers of both kinds of claim work with.
type Operator struct {
	Config config.Config
	// Key is empty for the commands render, plan and status.
	Key    seal.Key
	Ledger *quota.Ledger
}

// NewOperator returns an Operator whose ledger is in the operator's namespace.
func NewOperator(settings config.Config, key seal.Key) Operator {
	return Operator{
		Config: settings,
		Key:    key,
		Ledger: &quota.Ledger{Namespace: settings.Namespace},
	}
}

// References returns the kinds that the observation of a claim reads.
func References() []client.Object {
	return []client.Object{&clusterv1.ClusterManager{}, &corev1.Namespace{}, &policyv1.ClusterClaimPolicy{}}
}
