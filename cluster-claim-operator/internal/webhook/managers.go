package webhook

import (
	"cmp"
	"context"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
)

// administratorAnnotations are orders that no owner may give or take back.
var administratorAnnotations = []string{
	// An orphan goes on running, and counts towards no quota.
	clusterv1.OrphanAnnotation,
	clusterv1.RevokeAnnotation,
	clusterv1.UpdateSettingsAnnotation,
	clusterv1.AcceptLossAnnotation,
}

// recordAnnotations are the operator's own.
var recordAnnotations = []string{
	clusterv1.OwnerAnnotation,
	clusterv1.CreatorAnnotation,
	seal.GrantAnnotation,
	seal.StagesAnnotation,
	seal.NetworksAnnotation,
	seal.EncryptedAnnotation,
	seal.RevokedAnnotation,
}

// managerChange is a change to a ClusterManager.
type managerChange struct {
	before, after *clusterv1.ClusterManager
	creates       bool
}

func (m managerChange) edits() bool {
	return m.before.Spec != m.after.Spec || m.before.AWS != m.after.AWS || m.before.VSphere != m.after.VSphere
}

func (m managerChange) overrides() bool {
	return m.after.Annotations[clusterv1.OverrideAnnotation] == "true"
}

func (m managerChange) needsAdministrator(granted bool) bool {
	orders := slices.ContainsFunc(administratorAnnotations, func(name string) bool {
		return m.before.Annotations[name] != m.after.Annotations[name]
	})
	releases := slices.Contains(m.before.Finalizers, clusterv1.Finalizer) && !slices.Contains(m.after.Finalizers, clusterv1.Finalizer)
	vouches := m.overrides() && !granted

	return m.creates || m.edits() || orders || releases || vouches
}

func (m managerChange) check() error {
	if m.creates || !m.edits() {
		return nil
	}

	if m.before.Spec.Provider != m.after.Spec.Provider {
		return refuse("spec.provider: cannot change")
	}

	if fault := clusterspec.CheckUpgrade(rollout.Ran(m.before), m.after.Spec.Version); fault != nil {
		return refusal(clusterspec.InManager.Explain(fault))
	}

	return nil
}

// admitManager lets only an administrator make or change a manager: to restore it, or with the annotation that
// puts their own word in place of a claim.
func (g Gate) admitManager(ctx context.Context, c *change) error {
	m := managerChange{
		before:  c.before.(*clusterv1.ClusterManager),
		after:   c.after.(*clusterv1.ClusterManager),
		creates: c.Operation == admissionv1.Create,
	}

	_, granted := g.Key.Grant(m.before)
	if c.SubResource != "" || m.needsAdministrator(granted) {
		allowed, err := g.isAdministrator(ctx, c)
		if err != nil {
			return err
		}
		if !allowed {
			return refuse("a ClusterManager is made by a ClusterClaim, and changed by a ClusterUpdateClaim. " +
				"Anything else takes the verb override on clustermanagers in all namespaces")
		}
	}

	c.invalid = true

	if err := m.check(); err != nil {
		return err
	}

	owner := m.after.Annotations[clusterv1.OwnerAnnotation]

	if !m.creates {
		c.keep(recordAnnotations...)
	}

	_, stands := g.Key.Grant(m.after)
	changesNothing := !m.creates && !m.edits() && !m.overrides()
	if stands || changesNothing || c.SubResource != "" {
		return nil
	}

	if !m.overrides() {
		return refuse(
			"nobody has approved this. Use a claim, or set the annotation %s=true to vouch for it yourself",
			clusterv1.OverrideAnnotation)
	}

	g.vouch(m, seal.Approval{
		Requester: cmp.Or(owner, c.user()),
		Approver:  c.user(),
		Reason:    "override",
		Time:      metav1.Now().Rfc3339Copy(),
	})

	return nil
}

func (g Gate) vouch(m managerChange, approval seal.Approval) {
	grant, granted := g.Key.Grant(m.before)
	if granted {
		grant.Updates = append(grant.Updates, approval)
		g.Key.SignGrant(m.after, grant)

		return
	}

	// The first claim's UID is what a cluster's parts are found by. A manager that is restored brings it along.
	grant, _ = g.Key.Grant(m.after)
	approval.Claim = grant.Claim
	approval.UID = grant.UID
	g.Key.SignGrant(m.after, seal.Grant{Approval: approval})
}
