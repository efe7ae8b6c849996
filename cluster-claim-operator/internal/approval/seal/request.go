package seal

import (
	"strconv"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
)

// Request records who has written a claim's spec.
type Request struct {
	// Authors are the users who wrote or edited the spec. The first one created the claim.
	Authors []string `json:"authors"`
	// Basis is the cluster that an update claim was written for. It is nil if there was none.
	Basis *Basis `json:"basis,omitempty"`
	Seal  string `json:"seal"`
}

// Basis identifies one generation of one ClusterManager.
type Basis struct {
	UID        types.UID `json:"uid"`
	Generation int64     `json:"generation"`
	MasterNum  int32     `json:"masterNum"`
	WorkerNum  int32     `json:"workerNum"`
}

// BasisOf returns the present generation of a ClusterManager.
func BasisOf(manager *clusterv1.ClusterManager) *Basis {
	return &Basis{
		UID:        manager.UID,
		Generation: manager.Generation,
		MasterNum:  manager.Spec.MasterNum,
		WorkerNum:  manager.Spec.WorkerNum,
	}
}

// Describes reports whether the ClusterManager is unchanged since the basis was taken.
func (b Basis) Describes(manager *clusterv1.ClusterManager) bool {
	if manager.UID != b.UID {
		return false
	}

	if manager.Generation == b.Generation {
		return true
	}

	// Encrypting the passwords makes a new generation, but does not change the cluster.
	onlyEncrypted := manager.Annotations[EncryptedAnnotation] == strconv.FormatInt(manager.Generation, 10)

	return manager.Generation == b.Generation+1 && onlyEncrypted
}

// SignRequest seals the request, and stores it in the claim's annotations.
func (k Key) SignRequest(claim Claim, request Request) {
	request.Seal = k.sign(k.requestValues(claim, request)...)

	setAnnotations(claim, requestRecord.Entry(claim, request))
}

// ReadRequest returns a claim's request. It is valid only if this key sealed it, for the claim's present spec.
func (k Key) ReadRequest(claim Claim) (request Request, valid bool) {
	request = UnverifiedRequest(claim)
	if len(request.Authors) == 0 {
		return request, false
	}

	return request, k.verify(request.Seal, k.requestValues(claim, request)...)
}

// UnverifiedRequest returns what a claim's annotation says. It is for display, by commands that have no key.
func UnverifiedRequest(claim Claim) Request {
	return ptr.Deref(readRecord(requestRecord, claim), Request{})
}

// requestValues returns what the seal of a request covers.
func (k Key) requestValues(claim Claim, request Request) []any {
	spec := claim.Spec

	// The seal covers passwords in plain text, so that encrypting them does not break it.
	if claimSpec, isClusterClaim := spec.(claimv1.ClaimSpec); isClusterClaim {
		cluster := client.ObjectKey{Namespace: claim.GetNamespace(), Name: claimSpec.ClusterName}
		claimSpec.VSphere = k.decrypted(claimSpec.VSphere, cluster)
		spec = claimSpec
	}

	return []any{"request", claim.GetNamespace(), spec, request.Authors, request.Basis}
}
