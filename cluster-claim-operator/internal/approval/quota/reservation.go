package quota

import (
	"context"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/shared/component"
)

// reservation is one entry of the ledger. Every later release must read its JSON.
type reservation struct {
	policy.ClusterUsage
	Claim      string `json:"claim"`
	IsUpdate   bool   `json:"update,omitempty"`
	Generation int64  `json:"generation"`
	// StallReason is why the claim was stalled just before it made the reservation, if it was.
	StallReason string `json:"stall,omitempty"`
}

func newReservation(claim seal.Claim, desired policy.ClusterUsage) reservation {
	_, isUpdate := claim.Object.(*claimv1.ClusterUpdateClaim)

	return reservation{
		ClusterUsage: desired,
		Claim:        claim.GetName(),
		IsUpdate:     isUpdate,
		Generation:   claim.GetGeneration(),
		StallReason:  stallReason(claim),
	}
}

// activeReservations returns the reservations that other claims may still act on, by the UID of the claim.
func activeReservations(
	ctx context.Context, live client.Reader, entries map[string]string, ownUID types.UID,
) (map[string]reservation, error) {
	active := map[string]reservation{}

	for uid, text := range entries {
		if uid == string(ownUID) {
			continue
		}

		// A damaged entry is dropped, so that it cannot block every claim.
		var reserved reservation
		if err := json.Unmarshal([]byte(text), &reserved); err != nil || reserved.Claim == "" {
			continue
		}

		claim, err := reserved.readClaim(ctx, live)
		if err != nil {
			return nil, err
		}

		claimExists := string(claim.GetUID()) == uid
		if claimExists && !reserved.hasLapsed(claim) {
			active[uid] = reserved
		}
	}

	return active, nil
}

// readClaim returns an empty claim if none has that name.
func (r reservation) readClaim(ctx context.Context, live client.Reader) (seal.Claim, error) {
	var object client.Object = &claimv1.ClusterClaim{}
	if r.IsUpdate {
		object = &claimv1.ClusterUpdateClaim{}
	}

	key := client.ObjectKey{Namespace: r.Namespace, Name: r.Claim}
	if err := live.Get(ctx, key, object); client.IgnoreNotFound(err) != nil {
		return seal.Claim{}, fmt.Errorf("reading claim %s: %w", key, err)
	}

	return seal.ClaimOf(object), nil
}

// hasLapsed reports whether the pass that made the reservation is known to have ended.
//
// It looks only at what the operator writes at the end of a pass. The phase would prove nothing, since an approver
// can write it while the pass is still running.
func (r reservation) hasLapsed(claim seal.Claim) bool {
	if seal.RecordedApproval(claim) != nil {
		return true
	}

	if ptr.Deref(claim.Status.ObservedGeneration, 0) > r.Generation {
		return true
	}

	reason := stallReason(claim)

	return reason != "" && reason != r.StallReason
}

// stallReason returns "" if the claim is not stalled.
func stallReason(claim seal.Claim) string {
	stalled := meta.FindStatusCondition(claim.Status.Conditions, component.ConditionStalled)
	if stalled == nil || stalled.Status != metav1.ConditionTrue {
		return ""
	}

	return stalled.Reason
}
