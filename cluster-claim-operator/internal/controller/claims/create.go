package claims

import (
	"cmp"
	"context"
	"maps"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Claims describes ClusterClaim to the library.
func (o Operator) Claims() component.Definition[*claimv1.ClusterClaim, State] {
	definition := define(o, func() *claimv1.ClusterClaim { return &claimv1.ClusterClaim{} }, o.observeClaim, o.createManager)
	definition.Status = func(claim *claimv1.ClusterClaim, s State, report component.Report) []metav1.Condition {
		s.claim = seal.ClaimOf(claim)
		s.status(report)

		return []metav1.Condition{clusterspec.FieldsSupported(s.unsupported)}
	}

	return definition
}

// Made reports whether a manager's grant is that of this claim. After a restore the claim has another UID, and
// its own record names the one that it had.
func Made(claim *claimv1.ClusterClaim, grant seal.Grant) bool {
	done := seal.Fulfilled(claim)
	return grant.UID != "" && (grant.UID == claim.UID || done != nil && grant.UID == done.UID)
}

func (o Operator) observeClaim(ctx context.Context, view *component.View, claim *claimv1.ClusterClaim) (State, error) {
	s, err := o.begin(ctx, view, claim, claim.Spec.ClusterName, clusterspec.InClaim)
	s.cluster = clusterspec.Claimed(claim.Spec)
	s.unsupported = clusterspec.Unsupported(claim.Spec.Provider, claim.Spec.AWS, claim.Spec.VSphere, "spec.providerAwsSpec", "spec.providerVsphereSpec")
	var grant seal.Grant
	if s.manager != nil {
		grant, _ = o.Key.Grant(s.manager)
	}

	fault := o.CheckNew(s.cluster)
	switch {
	case Made(claim, grant):
		s.done = cmp.Or(s.done, &grant.Approval)
		s.inForce = true
	case s.done != nil:
		s.ended = true
	case fault != nil:
		s.obstacle = outcome.Blocked(reasonInvalid, "%s", s.names.Explain(fault))
	case s.manager != nil:
		s.obstacle = outcome.Blocked("NameTaken",
			"spec.clusterName: there is a cluster %s already. Choose another name", s.manager.Name)
	}

	if s.ended && s.manager == nil && err == nil && claim.Status.Phase != claimv1.ClusterDeleted && view.Mode == component.Reconciling {
		// A manager that has just been made may not be in the cache yet.
		if err = view.Live().Get(ctx, client.ObjectKey{
			Namespace: claim.Namespace,
			Name:      claim.Spec.ClusterName,
		}, &clusterv1.ClusterManager{}); err == nil {
			return s, component.ErrNotObserved
		}
	}

	return s, client.IgnoreNotFound(err)
}

func (o Operator) createManager(ctx context.Context, pass *component.Pass, s State, approval seal.Approval) error {
	manager := newManager(s.claim, s.cluster)
	o.Key.SignGrant(manager, seal.Grant{Approval: approval})
	o.Key.Conceal(manager)

	return pass.Client.Create(ctx, manager)
}

// newManager has its finalizer at once, which sees to it that the claim has its record before the manager goes.
func newManager(claim metav1.Object, cluster clusterspec.Cluster) *clusterv1.ClusterManager {
	own := labels.Set{clusterv1.TypeLabel: "created"}
	if len(validation.IsValidLabelValue(claim.GetName())) == 0 {
		own[clusterv1.ClaimLabel] = claim.GetName()
	}

	manager := &clusterv1.ClusterManager{ObjectMeta: metav1.ObjectMeta{
		Namespace:  claim.GetNamespace(),
		Labels:     labels.Merge(shardOf(claim), own),
		Finalizers: []string{clusterv1.Finalizer},
	}}

	cluster.Into(manager)

	return manager
}

// shardOf leaves out the labels by which a GitOps tool would take the manager for its own, and prune it.
func shardOf(claim metav1.Object) labels.Set {
	kept := maps.Clone(claim.GetLabels())
	maps.DeleteFunc(kept, func(key, _ string) bool { return strings.Contains(key, "/") })

	return kept
}
