package claims

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Updates describes ClusterUpdateClaim to the library.
func (o Operator) Updates() component.Definition[*claimv1.ClusterUpdateClaim, State] {
	definition := define(o, func() *claimv1.ClusterUpdateClaim { return &claimv1.ClusterUpdateClaim{} }, o.observeUpdate, o.changeManager)
	definition.Status = func(claim *claimv1.ClusterUpdateClaim, s State, report component.Report) []metav1.Condition {
		s.claim = seal.ClaimOf(claim)
		s.status(report)

		if s.request.Basis != nil {
			claim.Status.CurrentMasterNum = s.request.Basis.MasterNum
			claim.Status.CurrentWorkerNum = s.request.Basis.WorkerNum
		}

		return nil
	}

	return definition
}

func (o Operator) observeUpdate(
	ctx context.Context, view *component.View, claim *claimv1.ClusterUpdateClaim,
) (State, error) {
	s, err := o.begin(ctx, view, claim, claim.Spec.ClusterName, clusterspec.InUpdate)
	if s.manager == nil {
		s.obstacle = outcome.Blocked("ClusterNotFound",
			"Cluster not found: spec.clusterName names no ClusterManager in this namespace")
		return s, err
	}

	before := clusterspec.Managed(s.manager)
	grant, granted := o.Key.Grant(s.manager)
	s.cluster = before.Updated(claim.Spec)
	s.updateSettings = claim.Spec.UpdateSettings
	applied := slices.IndexFunc(grant.Updates, func(update seal.Approval) bool { return update.UID == claim.UID })

	// A preview has no key, and its claim may not have met admission yet.
	preview := view.Mode != component.Reconciling
	basis := ptr.Deref(s.request.Basis, seal.Basis{})
	fault := clusterspec.CheckUpdate(before, s.cluster, rollout.Ran(s.manager))
	switch {
	case applied >= 0 && claim.UID != "":
		s.done = &grant.Updates[applied]
		s.inForce = applied == len(grant.Updates)-1
	case s.done != nil && basis.Describes(s.manager) && !preview:
		// The cache has yet to see the change.
		return s, component.ErrNotObserved
	case s.manager.DeletionTimestamp != nil:
		s.obstacle = outcome.Blocked("ClusterDeleting", "Cluster is deleting")
	case !granted && !preview:
		s.obstacle = outcome.Blocked("ClusterNotApproved",
			"Cluster type is not created type: ClusterManager %s has no valid approval", before.Name)
	case basis.UID == s.manager.UID && basis.Generation > s.manager.Generation:
		return s, component.ErrNotObserved
	case !basis.Describes(s.manager) && (!preview || claim.UID != "" && basis.UID != ""):
		s.obstacle = outcome.Blocked("ClusterChanged",
			"the cluster has changed since this claim was written%s. Look at it again, and write a new claim",
			lastChange(grant))
	case fault != nil:
		s.obstacle = outcome.Blocked(reasonInvalid, "%s", s.names.Explain(fault))
	case before == s.cluster && !s.updateSettings:
		s.obstacle = outcome.Blocked("NoChange", "the cluster is as this claim asks already")
	}

	return s, err
}

func lastChange(grant seal.Grant) string {
	if len(grant.Updates) == 0 {
		return ""
	}

	last := grant.Updates[len(grant.Updates)-1]

	return ", last by " + cmp.Or(last.Claim, last.Approver)
}

// changeManager makes the change and its record one write, which fails if the manager is no longer as it was seen.
func (o Operator) changeManager(ctx context.Context, pass *component.Pass, s State, approval seal.Approval) error {
	changed := s.manager.DeepCopy()
	grant, _ := o.Key.Grant(changed)
	grant.Updates = append(grant.Updates, approval)
	s.cluster.Into(changed)

	if s.updateSettings {
		metav1.SetMetaDataAnnotation(&changed.ObjectMeta, clusterv1.UpdateSettingsAnnotation, "true")
	}

	o.Key.SignGrant(changed, grant)

	return pass.Client.Patch(ctx, changed, client.MergeFromWithOptions(s.manager, client.MergeFromWithOptimisticLock{}))
}
