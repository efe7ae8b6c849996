package seal

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
)

// maxUpdates is how many updates a Grant remembers.
const maxUpdates = 50

// Approval records that one claim was approved and carried out. An administrator's override may name no claim.
type Approval struct {
	Claim     string      `json:"claim,omitempty"`
	UID       types.UID   `json:"uid,omitempty"`
	Requester string      `json:"requester"`
	Approver  string      `json:"approver"`
	Reason    string      `json:"reason,omitempty"`
	Time      metav1.Time `json:"time"`
}

// RecordedApproval returns the approval with which a claim was carried out, or nil if the claim has no such record.
// The record needs no seal, because it only ever stops the operator from acting.
func RecordedApproval(claim client.Object) *Approval {
	return readRecord(approvalRecord, claim)
}

// ApprovalAnnotation returns the annotation that RecordedApproval reads.
func ApprovalAnnotation(claim client.Object, approval Approval) map[string]string {
	return approvalRecord.Entry(claim, approval)
}

// Grant records the approvals that a ClusterManager's present specs rest on.
type Grant struct {
	// Approval created the cluster. Its requester owns the cluster.
	Approval
	// Updates are the latest changes, oldest first.
	Updates []Approval `json:"updates,omitempty"`
	Seal    string     `json:"seal"`
}

// Approvals returns the approval that created the cluster, and then those of its updates.
func (g Grant) Approvals() []Approval {
	return append([]Approval{g.Approval}, g.Updates...)
}

// SignGrant seals the grant for the ClusterManager's present specs, and stores it in the annotations with the owner.
func (k Key) SignGrant(manager *clusterv1.ClusterManager, grant Grant) {
	if excess := len(grant.Updates) - maxUpdates; excess > 0 {
		grant.Updates = grant.Updates[excess:]
	}

	// An empty list is read back as nil, and the two have different seals.
	if len(grant.Updates) == 0 {
		grant.Updates = nil
	}

	grant.Seal = k.sign(k.grantValues(manager, grant)...)

	setAnnotations(manager, grantRecord.Entry(manager, grant))
	manager.Annotations[clusterv1.OwnerAnnotation] = grant.Requester
	manager.Annotations[clusterv1.CreatorAnnotation] = grant.Requester
}

// ReadGrant returns a ClusterManager's grant. It is valid only if this key sealed it, for the present specs.
func (k Key) ReadGrant(manager *clusterv1.ClusterManager) (grant Grant, valid bool) {
	grant = UnverifiedGrant(manager)

	return grant, k.verify(grant.Seal, k.grantValues(manager, grant)...)
}

// UnverifiedGrant returns what a ClusterManager's annotation says. Nothing may be allowed on the strength of it.
func UnverifiedGrant(manager *clusterv1.ClusterManager) Grant {
	return ptr.Deref(readRecord(grantRecord, manager), Grant{})
}

// grantValues returns what the seal of a grant covers. The ClusterManager's UID is not among them, so that the grant
// stays valid after a restore from a backup.
func (k Key) grantValues(manager *clusterv1.ClusterManager, grant Grant) []any {
	vSphere := k.decrypted(manager.VSphere, client.ObjectKeyFromObject(manager))

	return []any{
		"grant", manager.Namespace, manager.Name,
		manager.Spec, manager.AWS, vSphere,
		grant.Approval, grant.Updates,
	}
}
