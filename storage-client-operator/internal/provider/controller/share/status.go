package share

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// The conditions of a StorageShare, besides those of the library.
const (
	// ConditionAccessible is false once the share has no keys, and Ceph serves none of their connections.
	ConditionAccessible = "Accessible"
	// ConditionKeysCurrent is false while a connection uses any keys but the newest.
	ConditionKeysCurrent = "KeysCurrent"
	// ConditionMeasured is true while the status has the share's current usage.
	ConditionMeasured = "Measured"
)

const (
	// ReasonManagerReachable means that all that is left is the connection of a revoked provisioner. Only the
	// provisioner's own process can close it.
	ReasonManagerReachable = "ManagerReachable"

	reasonCephFailed         = "CephFailed"
	reasonConnectionsOpen    = "ConnectionsOpen"
	reasonConnectionsUnknown = "ConnectionsUnknown"
)

func status(share *storage.StorageShare, state State, _ component.Report) []metav1.Condition {
	measured := reportUsage(&share.Status, state)

	return []metav1.Condition{state.accessibleCondition(), state.keysCurrentCondition(), measured}
}

func (s State) accessibleCondition() metav1.Condition {
	restored := s.checkRestore()
	ended := s.desired.checkConnectionsEnded(s.observed)
	provisioners := s.desired.revokedProvisioners(s.observed.connections)

	switch {
	case !restored.Done():
		return unknownCondition(ConditionAccessible, restored.Reason, restored.Message)

	case !s.observed.usersAreKnown():
		return unknownCondition(ConditionAccessible, reasonCephFailed, s.observed.inspectionError)

	case len(s.observed.Users) > 0:
		encryption := cmp.Or(s.share.Spec.EncryptionMethod, "none")
		message := fmt.Sprintf("Ceph has keys for claim %s (encryption: %s)", s.share.Spec.Claim, encryption)

		return component.Condition(ConditionAccessible, true, "HasKeys", message)

	case ended.Reason == reasonConnectionsUnknown:
		return unknownCondition(ConditionAccessible, ended.Reason, ended.Message)

	case !ended.Done():
		return component.Condition(ConditionAccessible, true, ended.Reason, ended.Message)

	case len(provisioners) > 0:
		message := revokedProvisionerMessage(provisioners)

		return component.Condition(ConditionAccessible, true, ReasonManagerReachable, message)

	case s.observed.Exists || s.observed.failed():
		const message = "the share has no keys and no connections, and its data stays until it is purged"

		return component.Condition(ConditionAccessible, false, "DataKept", message)

	default:
		return component.Condition(ConditionAccessible, false, "NoData", "Ceph has no keys and no data of this share")
	}
}

func (s State) keysCurrentCondition() metav1.Condition {
	ended := s.desired.checkConnectionsEnded(s.observed)
	previous := s.desired.usingPreviousKeys(s.observed.connections)
	provisioners := s.desired.revokedProvisioners(s.observed.connections)

	switch {
	case ended.Reason == reasonConnectionsUnknown:
		return unknownCondition(ConditionKeysCurrent, ended.Reason, ended.Message)

	case !ended.Done():
		return component.Condition(ConditionKeysCurrent, false, ended.Reason, ended.Message)

	case len(previous) > 0:
		message := "the keys of the previous generation are used from " + joinHosts(hostsOf(previous)) +
			". Raising spec.keyGeneration again would end those connections, so remount their volumes first"

		return component.Condition(ConditionKeysCurrent, false, "PreviousKeysInUse", message)

	case len(provisioners) > 0:
		message := revokedProvisionerMessage(provisioners)

		return component.Condition(ConditionKeysCurrent, false, ReasonManagerReachable, message)

	default:
		return component.Condition(ConditionKeysCurrent, true, "NoEarlierKeyInUse", "no connection uses an earlier key")
	}
}

func revokedProvisionerMessage(connections []ceph.Connection) string {
	return "a revoked provisioner is still connected from " + joinHosts(hostsOf(connections)) +
		", so access does not count as ended. If you distrust that host, shut it out with a firewall"
}

func unknownCondition(conditionType, reason, message string) metav1.Condition {
	return metav1.Condition{Type: conditionType, Status: metav1.ConditionUnknown, Reason: reason, Message: message}
}
