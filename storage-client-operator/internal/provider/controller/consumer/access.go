package consumer

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

// accessibleShare is a share to which a consumer that is not active may still have access.
type accessibleShare struct {
	name string
	// accessible is the share's condition Accessible.
	accessible metav1.Condition
}

// awaitAccessEnded is done for an active consumer. For any other, it is done once no share is accessible.
func awaitAccessEnded(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	return awaitShares(state.stillAccessible()), nil
}

// awaitKeysRevoked is awaitAccessEnded for a consumer that is being deleted. It does not wait for the connection of
// a revoked provisioner, with which a client could hold up the deletion. The share goes on reporting that connection.
func awaitKeysRevoked(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	var awaited []accessibleShare
	for _, candidate := range state.stillAccessible() {
		if candidate.accessible.Reason != share.ReasonManagerReachable {
			awaited = append(awaited, candidate)
		}
	}

	return awaitShares(awaited), nil
}

func planAccess(state State) []string {
	shares := state.stillAccessible()
	if len(shares) == 0 {
		return nil
	}

	return []string{"revokes the keys of " + joinNames(shares) + ", and ends their connections; the data stays"}
}

// stillAccessible returns the shares whose access should end, and has not been reported as ended.
func (s State) stillAccessible() []accessibleShare {
	if s.consumer.Spec.State == storage.Active && s.consumer.DeletionTimestamp == nil {
		return nil
	}

	var shares []accessibleShare
	for _, ownShare := range s.shares {
		accessible := meta.FindStatusCondition(ownShare.Status.Conditions, share.ConditionAccessible)
		if accessible == nil {
			accessible = &metav1.Condition{Message: "the share has no status yet"}
		}

		if accessible.Status != metav1.ConditionFalse {
			shares = append(shares, accessibleShare{name: ownShare.Name, accessible: *accessible})
		}
	}

	return shares
}

func awaitShares(shares []accessibleShare) outcome.Outcome {
	if len(shares) == 0 {
		return outcome.Done()
	}

	const message = "waiting for access to %s to end. StorageShare %s reports: %s"
	first := shares[0]

	return outcome.Waiting("RevokingKeys", message, joinNames(shares), first.name, first.accessible.Message)
}

func joinNames(shares []accessibleShare) string {
	var names []string
	for _, accessible := range shares {
		names = append(names, accessible.name)
	}

	return strings.Join(names, ", ")
}
