package seal

import (
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
)

// The annotations with records. Admission lets nobody else change them.
const (
	// RequestAnnotation is on a claim.
	RequestAnnotation = "claims.quartet.dev/request"
	// GrantAnnotation is on a manager, and on each claim that has been carried out.
	GrantAnnotation = "claims.quartet.dev/decision"
	// StagesAnnotation is on a manager, with what each part of its cluster runs.
	StagesAnnotation = "claims.quartet.dev/stages"
	// NetworksAnnotation is on a hosted cluster's manager, with the address ranges that it was created with.
	NetworksAnnotation = "claims.quartet.dev/networks"
	// EncryptedAnnotation is on a manager, with the generation that did nothing but encrypt its passwords.
	EncryptedAnnotation = "claims.quartet.dev/encrypted-in"
	// RevokedAnnotation is on a manager, with the user whose rights in the cluster have been removed.
	RevokedAnnotation = "claims.quartet.dev/revoked"
)

// Claim is one of either kind.
type Claim struct {
	client.Object
	Spec   any
	Status *claimv1.ClaimStatus
}

// ClaimOf takes a ClusterClaim or a ClusterUpdateClaim.
func ClaimOf(object client.Object) Claim {
	if update, is := object.(*claimv1.ClusterUpdateClaim); is {
		return Claim{update, update.Spec, &update.Status.ClaimStatus}
	}

	claim := object.(*claimv1.ClusterClaim)

	return Claim{claim, claim.Spec, &claim.Status}
}

// Request says who has written a claim's spec.
type Request struct {
	// Authors begin with its creator.
	Authors []string `json:"authors"`
	// Basis is the cluster that an update claim was written for, if there was one.
	Basis *Basis `json:"basis,omitempty"`
	Seal  string `json:"seal"`
}

// Basis is one generation of one manager.
type Basis struct {
	UID        types.UID `json:"uid"`
	Generation int64     `json:"generation"`
	MasterNum  int32     `json:"masterNum"`
	WorkerNum  int32     `json:"workerNum"`
}

// Describes reports whether the manager is still as it was. Encrypting its passwords has changed nothing.
func (b Basis) Describes(m *clusterv1.ClusterManager) bool {
	onlyEncrypted := m.Generation == b.Generation+1 && m.Annotations[EncryptedAnnotation] == strconv.FormatInt(m.Generation, 10)

	return m.UID == b.UID && (m.Generation == b.Generation || onlyEncrypted)
}

// Seals cover passwords as they were written, so that encrypting one breaks none.
func (k Key) requestParts(c Claim, r Request) []any {
	asked := c.Spec
	if claim, is := asked.(claimv1.ClaimSpec); is {
		claim.VSphere = k.revealed(claim.VSphere, client.ObjectKey{
			Namespace: c.GetNamespace(),
			Name:      claim.ClusterName,
		})

		asked = claim
	}

	return []any{"request", c.GetNamespace(), asked, r.Authors, r.Basis}
}

// SignRequest writes the record on the claim.
func (k Key) SignRequest(c Claim, r Request) {
	r.Seal = k.of(k.requestParts(c, r)...)
	write(c, RequestAnnotation, r)
}

// Request is valid only for the spec as it is.
func (k Key) Request(c Claim) (r Request, valid bool) {
	r = read[Request](c, RequestAnnotation)
	return r, len(r.Authors) > 0 && k.made(r.Seal, k.requestParts(c, r)...)
}

func decisionParts(c Claim, generation int64, d claimv1.Decision) []any {
	return []any{"decision", c.GetUID(), generation, c.GetAnnotations()[RequestAnnotation], d.Phase, d.By, d.Reason, d.Time}
}

// SignDecision writes the decision into the claim's status.
func (k Key) SignDecision(c Claim, d claimv1.Decision) {
	d.Seal = k.of(decisionParts(c, c.GetGeneration(), d)...)
	c.Status.Decision = &d
}

// Decision is nil unless one has been made on this very claim, as it is.
func (k Key) Decision(c Claim) *claimv1.Decision {
	decision := c.Status.Decision
	if decision == nil {
		return nil
	}

	if k.made(decision.Seal, decisionParts(c, c.GetGeneration(), *decision)...) {
		return decision
	}

	// Encrypting a password that was stored in plain is the only single edit that leaves the request valid.
	_, unchanged := k.Request(c)
	if unchanged && k.made(decision.Seal, decisionParts(c, c.GetGeneration()-1, *decision)...) {
		return decision
	}

	return nil
}

// Approval is one claim that has been carried out.
type Approval struct {
	Claim     string      `json:"claim,omitempty"`
	UID       types.UID   `json:"uid,omitempty"`
	Requester string      `json:"requester"`
	Approver  string      `json:"approver"`
	Reason    string      `json:"reason,omitempty"`
	Time      metav1.Time `json:"time"`
}

// Fulfilled returns what a claim's record says, or nil if it has not been carried out.
func Fulfilled(claim metav1.Object) *Approval { return read[*Approval](claim, GrantAnnotation) }

// Grant is why a manager may be as it is.
type Grant struct {
	Approval
	// Updates are the latest, in order.
	Updates []Approval `json:"updates,omitempty"`
	Seal    string     `json:"seal"`
}

func (k Key) grantParts(m *clusterv1.ClusterManager, g Grant) []any {
	vSphere := k.revealed(m.VSphere, client.ObjectKeyFromObject(m))

	return []any{"grant", m.Namespace, m.Name, m.Spec, m.AWS, vSphere, g.Approval, g.Updates}
}

// SignGrant writes the record on the manager. It holds no UID of the manager's, and so survives a restore.
func (k Key) SignGrant(m *clusterv1.ClusterManager, g Grant) {
	const mostUpdates = 50
	g.Updates = g.Updates[max(0, len(g.Updates)-mostUpdates):]
	if len(g.Updates) == 0 {
		g.Updates = nil
	}

	g.Seal = k.of(k.grantParts(m, g)...)
	write(m, GrantAnnotation, g)
	m.Annotations[clusterv1.OwnerAnnotation] = g.Requester
	m.Annotations[clusterv1.CreatorAnnotation] = g.Requester
}

// Grant is valid only for the specs as they are.
func (k Key) Grant(m *clusterv1.ClusterManager) (g Grant, valid bool) {
	g = read[Grant](m, GrantAnnotation)
	return g, k.made(g.Seal, k.grantParts(m, g)...)
}
