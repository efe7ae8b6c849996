package share

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// The conditions of a share, beside the library's and ConditionMeasured.
const (
	// ConditionAccessible is false once the share has no keys, and Ceph serves none of their connections.
	ConditionAccessible = "Accessible"
	// ConditionKeysCurrent is false while a connection uses any keys but the newest.
	ConditionKeysCurrent = "KeysCurrent"
)

const (
	// ReasonManagerReachable means that nothing is left but a connection that only its own process can end.
	ReasonManagerReachable = "ManagerReachable"

	reasonConnectionsOpen    = "ConnectionsOpen"
	reasonConnectionsUnknown = "ConnectionsUnknown"
)

func status(share *storage.StorageShare, s State, _ component.Report) []metav1.Condition {
	return []metav1.Condition{s.accessible(), s.keysCurrent(), reportUsage(&share.Status, s.metered(), s.usage)}
}

func unknown(name, reason, message string) metav1.Condition {
	return metav1.Condition{Type: name, Status: metav1.ConditionUnknown, Reason: reason, Message: message}
}

func (s State) accessible() metav1.Condition {
	spec := s.share.Spec
	ended := s.wish.connectionsEnded(s.sight)
	atManager := s.wish.atManager(s.sight.connections)
	awaited := s.awaitRestore()

	switch {
	case !awaited.Done():
		return unknown(ConditionAccessible, awaited.Reason, awaited.Message)
	case s.sight.Users == nil:
		return unknown(ConditionAccessible, "CephFailed", s.sight.problem)
	case len(s.sight.Users) > 0:
		encryption := cmp.Or(spec.EncryptionMethod, "none")
		message := fmt.Sprintf("Ceph has keys for claim %s (encryption: %s)", spec.Claim, encryption)

		return component.Condition(ConditionAccessible, true, "HasKeys", message)
	case ended.Reason == reasonConnectionsUnknown:
		return unknown(ConditionAccessible, ended.Reason, ended.Message)
	case !ended.Done():
		return component.Condition(ConditionAccessible, true, ended.Reason, ended.Message)
	case len(atManager) > 0:
		return component.Condition(ConditionAccessible, true, ReasonManagerReachable, managerReachable(atManager))
	case s.sight.Exists || s.sight.problem != "":
		const message = "it has no keys and no connections, and its data stays until it is purged"
		return component.Condition(ConditionAccessible, false, "DataKept", message)
	}

	return component.Condition(ConditionAccessible, false, "NoData", "Ceph has nothing of it")
}

func (s State) keysCurrent() metav1.Condition {
	ended := s.wish.connectionsEnded(s.sight)
	previous := s.wish.onPreviousKeys(s.sight.connections)
	atManager := s.wish.atManager(s.sight.connections)

	switch {
	case ended.Reason == reasonConnectionsUnknown:
		return unknown(ConditionKeysCurrent, ended.Reason, ended.Message)
	case !ended.Done():
		return component.Condition(ConditionKeysCurrent, false, ended.Reason, ended.Message)
	case len(previous) > 0:
		message := "the keys of the generation before are used from " + joinHosts(hostsOf(previous)) +
			". Raising spec.keyGeneration again would end those connections, so remount their volumes first"
		return component.Condition(ConditionKeysCurrent, false, "PreviousKeysInUse", message)
	case len(atManager) > 0:
		return component.Condition(ConditionKeysCurrent, false, ReasonManagerReachable, managerReachable(atManager))
	}

	return component.Condition(ConditionKeysCurrent, true, "NoEarlierKeyInUse", "no connection uses an earlier key")
}

func managerReachable(connections []ceph.Connection) string {
	return "a revoked provisioner is still connected from " + joinHosts(hostsOf(connections)) +
		", so access does not count as ended. " +
		"If you distrust that host, shut it out with a firewall"
}
