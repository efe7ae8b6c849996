package clusterclaim

import (
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/shared/component"
)

// createManager implements claims.WriteManager. It fails if a ClusterManager of that name exists.
func (c controller) createManager(
	ctx context.Context, pass *component.Pass, state claims.State, approval seal.Approval,
) error {
	manager := newManager(state.Claim, state.Desired)
	c.Key.SignGrant(manager, seal.Grant{Approval: approval})
	c.Key.EncryptPasswords(manager)

	return pass.Client.Create(ctx, manager)
}

func newManager(claim metav1.Object, cluster clusterspec.Cluster) *clusterv1.ClusterManager {
	manager := &clusterv1.ClusterManager{ObjectMeta: metav1.ObjectMeta{
		Namespace: claim.GetNamespace(),
		Labels:    managerLabels(claim),
		// With the finalizer there from the start, the ClusterManager cannot go before the claim has its record.
		Finalizers: []string{clusterv1.Finalizer},
	}}

	cluster.CopyInto(manager)

	return manager
}

// managerLabels copies the claim's labels, so that both resources match the same --label-selector.
func managerLabels(claim metav1.Object) map[string]string {
	result := map[string]string{}

	// Labels with a prefix are left out. By those, a GitOps tool would take the ClusterManager for its own, and
	// prune it.
	for key, value := range claim.GetLabels() {
		if !strings.Contains(key, "/") {
			result[key] = value
		}
	}

	result[clusterv1.TypeLabel] = "created"

	// A name can be too long for a label.
	if len(validation.IsValidLabelValue(claim.GetName())) == 0 {
		result[clusterv1.ClaimLabel] = claim.GetName()
	}

	return result
}

func planCreation(state claims.State) []string {
	if state.CarriedOut != nil || !state.Blocker.Done() {
		return nil
	}

	return claims.CreationEffects(state.Desired)
}
