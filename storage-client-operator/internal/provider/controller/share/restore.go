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

// awaitConsumer keeps the keys of a share that has been restored before its consumer, since revoking them would
// break every mounted volume. Such a share has never reported anything else. A consumer that is really deleted
// stays until the keys have gone.
func (s State) awaitConsumer() outcome.Outcome {
	if s.hasConsumer || s.share.Spec.State != storage.Granted || s.share.DeletionTimestamp != nil {
		return outcome.Done()
	}

	earlier := meta.FindStatusCondition(s.share.Status.Conditions, ConditionAccessible)
	restored := earlier == nil || earlier.Reason == reasonConsumerMissing
	if !restored || s.sight.isKeyless() {
		return outcome.Done()
	}

	const remedy = "StorageConsumer %s does not exist, so its keys are left as they are. Restore it, or set spec.state to Revoked"

	return outcome.Blocked(reasonConsumerMissing, remedy, s.share.Spec.Consumer)
}

// awaitNewerRecords keeps keys that are newer than the share or its consumer, as after a restore from an old
// backup. The volumes that are mounted now use those.
func (s State) awaitNewerRecords() outcome.Outcome {
	if !s.wish.granted {
		return outcome.Done()
	}

	earlier := meta.FindStatusCondition(s.share.Status.Conditions, ConditionAccessible)
	restored := earlier == nil || earlier.Reason == reasonConsumerMissing || earlier.Reason == reasonKeysAreNewer
	ticket, generation := splitUser(s.wish.current[0])

	for _, user := range slices.Sorted(maps.Keys(s.sight.Users)) {
		theirTicket, theirGeneration := splitUser(user)

		if theirTicket == ticket && theirGeneration > generation {
			const remedy = "Ceph has keys of generation %d, which mounted volumes may use. Raise spec.keyGeneration to that"
			return outcome.Blocked(reasonKeysAreNewer, remedy, theirGeneration)
		}

		if theirTicket != ticket && restored {
			const remedy = "Ceph has keys of another ticket, which mounted volumes may use. Restore a newer StorageConsumer %s, " +
				"or end those keys by setting spec.state to Revoked, and then to Granted"
			return outcome.Blocked(reasonKeysAreNewer, remedy, s.share.Spec.Consumer)
		}
	}

	return outcome.Done()
}

// awaitRestore is done unless the provider's own records may be incomplete or out of date.
func (s State) awaitRestore() outcome.Outcome {
	return outcome.Worst(s.awaitConsumer(), s.awaitNewerRecords())
}
