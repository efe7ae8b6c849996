package gate

import (
	"cmp"
	"context"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/spec"
)

// admitManager lets only an administrator make or change a manager: to restore it, or with the annotation that
// puts their own word in place of a claim.
func (g Gate) admitManager(ctx context.Context, c *change) error {
	before, after := c.before.(*clusterv1.ClusterManager), c.after.(*clusterv1.ClusterManager)
	grant, granted := g.Key.Grant(before)
	creates, overrides := c.Operation == admissionv1.Create, after.Annotations[clusterv1.OverrideAnnotation] == "true"
	edits := before.Spec != after.Spec || before.AWS != after.AWS || before.VSphere != after.VSphere
	// An orphan goes on running, and counts towards no quota.
	orphans := after.Annotations[clusterv1.OrphanAnnotation] != before.Annotations[clusterv1.OrphanAnnotation]
	releases := slices.Contains(before.Finalizers, clusterv1.Finalizer) && !slices.Contains(after.Finalizers, clusterv1.Finalizer)
	if c.SubResource != "" || creates || edits || orphans || releases || overrides && !granted {
		if allowed, err := g.isAdministrator(ctx, c); err != nil || !allowed {
			return cmp.Or(err, refuse("a ClusterManager is made by a ClusterClaim, and changed by a ClusterUpdateClaim. Anything else takes the verb override on clustermanagers in all namespaces"))
		}
	}
	if c.invalid = true; !creates && before.Spec.Provider != after.Spec.Provider {
		return refuse("spec.provider: cannot change")
	} else if fault := spec.CheckUpgrade(before.Status.Version, after.Spec.Version); edits && before.Status.Version != "" && fault != nil {
		return refusal(spec.InManager.Explain(fault))
	}
	owner := after.Annotations[clusterv1.OwnerAnnotation]
	if !creates {
		c.keep(clusterv1.OwnerAnnotation, clusterv1.CreatorAnnotation, seal.GrantAnnotation, seal.StagesAnnotation, seal.NetworksAnnotation)
	}
	if _, stands := g.Key.Grant(after); stands || c.SubResource != "" || !creates && !edits && !overrides {
		return nil
	} else if !overrides {
		return refuse("nobody has approved this. Use a claim, or set the annotation %s=true to vouch for it yourself", clusterv1.OverrideAnnotation)
	}
	approval := seal.Approval{Requester: cmp.Or(owner, c.user()), Approver: c.user(), Reason: "override", Time: metav1.Now().Rfc3339Copy()}
	if granted {
		grant.Updates = append(grant.Updates, approval)
	} else {
		// The first claim's UID is what a cluster's parts are found by.
		approval.Claim, approval.UID = grant.Claim, grant.UID
		grant = seal.Grant{Approval: approval}
	}
	g.Key.SignGrant(after, grant)
	return nil
}
