package share

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/quartet-operators/quartet/shared/outcome"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

const (
	reasonConsumerMissing = "ConsumerMissing"
	reasonKeysAreNewer    = "KeysAreNewer"
)

// checkRestore is done unless the provider's resources may be incomplete or out of date, as after a restore from a
// backup. Acting on them would then revoke keys that mounted volumes use.
func (s State) checkRestore() outcome.Outcome {
	return outcome.Worst(s.checkConsumerRestored(), s.checkNoNewerKeys())
}

// checkConsumerRestored keeps the keys of a share that has been restored before its consumer.
//
// A consumer that is really deleted is not mistaken for this case: its finalizer holds it until the keys are gone.
func (s State) checkConsumerRestored() outcome.Outcome {
	wantsKeys := s.share.Spec.State == storage.Granted && s.share.DeletionTimestamp == nil
	if s.hasConsumer || !wantsKeys {
		return outcome.Done()
	}

	if !s.mayBeRestored(reasonConsumerMissing) || s.observed.hasNoUsers() {
		return outcome.Done()
	}

	const message = "StorageConsumer %s does not exist, so its keys are left as they are. " +
		"Restore it, or set spec.state to Revoked"

	return outcome.Blocked(reasonConsumerMissing, message, s.share.Spec.Consumer)
}

// checkNoNewerKeys keeps keys that are newer than the share or its consumer, as after a restore from an old backup.
func (s State) checkNoNewerKeys() outcome.Outcome {
	if !s.desired.granted {
		return outcome.Done()
	}

	afterRestore := s.mayBeRestored(reasonConsumerMissing, reasonKeysAreNewer)
	desiredTicket, desiredGeneration := parseUserName(s.desired.current.provisioner)

	for _, user := range slices.Sorted(maps.Keys(s.observed.Users)) {
		userTicket, userGeneration := parseUserName(user)

		if userTicket == desiredTicket && userGeneration > desiredGeneration {
			const message = "Ceph has keys of generation %d, which mounted volumes may use. " +
				"Raise spec.keyGeneration to that"

			return outcome.Blocked(reasonKeysAreNewer, message, userGeneration)
		}

		// Without a restore, keys of another ticket are those of an earlier holder, and are revoked.
		if userTicket != desiredTicket && afterRestore {
			const message = "Ceph has keys of another ticket, which mounted volumes may use. " +
				"Restore a newer StorageConsumer %s, " +
				"or end those keys by setting spec.state to Revoked, and then to Granted"

			return outcome.Blocked(reasonKeysAreNewer, message, s.share.Spec.Consumer)
		}
	}

	return outcome.Done()
}

// mayBeRestored reports whether the share has no condition Accessible, or has one with one of the given reasons.
// A restore drops the status, and the checks in this file then report those reasons.
func (s State) mayBeRestored(reasons ...string) bool {
	accessible := meta.FindStatusCondition(s.share.Status.Conditions, ConditionAccessible)

	return accessible == nil || slices.Contains(reasons, accessible.Reason)
}
