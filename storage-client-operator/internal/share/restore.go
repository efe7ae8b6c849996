package share

import (
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/quartet-operators/quartet/shared/outcome"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

const reasonConsumerMissing = "ConsumerMissing"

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
