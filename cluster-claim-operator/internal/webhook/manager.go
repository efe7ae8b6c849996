package webhook

import (
	"cmp"
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
)

// administratorAnnotations may be set or removed only by an administrator.
var administratorAnnotations = []string{
	// An orphaned cluster keeps running, and counts against no quota.
	clusterv1.OrphanAnnotation,
	clusterv1.RevokeAnnotation,
	clusterv1.UpdateSettingsAnnotation,
	clusterv1.AcceptLossAnnotation,
}

// operatorAnnotations hold the operator's records. No user can edit them.
var operatorAnnotations = []string{
	clusterv1.OwnerAnnotation,
	clusterv1.CreatorAnnotation,
	clusterv1.StagesAnnotation,
	clusterv1.NetworksAnnotation,
	clusterv1.RevokedAnnotation,
	seal.GrantAnnotation,
	seal.EncryptedAnnotation,
}

// managerChange is a change whose objects are ClusterManagers.
type managerChange struct {
	*change
	stored  *clusterv1.ClusterManager
	written *clusterv1.ClusterManager
}

// admitManager lets only an administrator create a ClusterManager or change its specs. The result must have a valid
// grant: either one that a backup brings along, or a new one that the override annotation asks for.
func (w Webhook) admitManager(ctx context.Context, request *change) error {
	change := managerChange{
		change:  request,
		stored:  request.before.(*clusterv1.ClusterManager),
		written: request.after.(*clusterv1.ClusterManager),
	}

	if err := w.authorizeManagerChange(ctx, change); err != nil {
		return err
	}

	if err := change.checkEdit(); err != nil {
		return err
	}

	// An override may name the owner, so this is read before the stored annotations are put back.
	namedOwner := change.written.Annotations[clusterv1.OwnerAnnotation]

	if !change.creates() {
		change.keepAnnotations(operatorAnnotations...)
	}

	if !w.needsNewGrant(change) {
		return nil
	}

	// A new grant in place of one that cannot be read would give the cluster another ID.
	if err := seal.CheckFormat(change.written); err != nil {
		return forbidden(err.Error())
	}

	if !change.overrides() {
		return invalid(fmt.Sprintf(
			"nobody has approved this. Use a claim, or set the annotation %s=true to vouch for it yourself",
			clusterv1.OverrideAnnotation))
	}

	w.signOverride(change, seal.Approval{
		Requester: cmp.Or(namedOwner, change.user()),
		Approver:  change.user(),
		Reason:    "override",
		Time:      metav1.Now().Rfc3339Copy(),
	})

	return nil
}

func (w Webhook) authorizeManagerChange(ctx context.Context, change managerChange) error {
	if !w.needsAdministrator(change) {
		return nil
	}

	isAdministrator, err := w.isAdministrator(ctx, change.change)
	if err != nil {
		return err
	}

	if !isAdministrator {
		return forbidden("a ClusterManager is made by a ClusterClaim, and changed by a ClusterUpdateClaim. " +
			"Anything else takes the verb override on clustermanagers in all namespaces")
	}

	return nil
}

func (w Webhook) needsAdministrator(change managerChange) bool {
	if change.creates() || change.editsSpecs() || change.writesStatus() {
		return true
	}

	if change.editsAdministratorAnnotation() || change.removesFinalizer(clusterv1.Finalizer) {
		return true
	}

	// On a ClusterManager that has no valid grant, any write with the override annotation would sign one.
	_, wasApproved := w.key.ReadGrant(change.stored)

	return change.overrides() && !wasApproved
}

func (w Webhook) needsNewGrant(change managerChange) bool {
	if change.writesStatus() {
		return false
	}

	if _, isApproved := w.key.ReadGrant(change.written); isApproved {
		return false
	}

	// A ClusterManager that has no valid grant may still get other edits, such as a label.
	return change.creates() || change.editsSpecs() || change.overrides()
}

// signOverride gives the ClusterManager a grant in which the administrator's approval takes the place of a claim.
func (w Webhook) signOverride(change managerChange, approval seal.Approval) {
	grant, wasApproved := w.key.ReadGrant(change.stored)
	if wasApproved {
		grant.Updates = append(grant.Updates, approval)
		w.key.SignGrant(change.written, grant)

		return
	}

	// A cluster's parts are found by the UID of its first claim. The new grant takes that from the invalid one, so
	// that a restored ClusterManager still finds them.
	earlier := seal.UnverifiedGrant(change.written)
	approval.Claim = earlier.Claim
	approval.UID = earlier.UID

	w.key.SignGrant(change.written, seal.Grant{Approval: approval})
}

func (m managerChange) editsSpecs() bool {
	return m.stored.Spec != m.written.Spec || m.stored.AWS != m.written.AWS || m.stored.VSphere != m.written.VSphere
}

func (m managerChange) editsAdministratorAnnotation() bool {
	for _, name := range administratorAnnotations {
		if m.stored.Annotations[name] != m.written.Annotations[name] {
			return true
		}
	}

	return false
}

func (m managerChange) overrides() bool {
	return m.written.Annotations[clusterv1.OverrideAnnotation] == "true"
}

// checkEdit refuses what not even an administrator may do to a cluster that exists.
func (m managerChange) checkEdit() error {
	if m.creates() || !m.editsSpecs() {
		return nil
	}

	if m.stored.Spec.Provider != m.written.Spec.Provider {
		return invalid("spec.provider: cannot change")
	}

	if err := clusterspec.CheckUpgrade(rollout.NewestVersionRun(m.stored), m.written.Spec.Version); err != nil {
		return invalid(clusterspec.InManager.Explain(err))
	}

	return nil
}
