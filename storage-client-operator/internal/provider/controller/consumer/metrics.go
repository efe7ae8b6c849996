package consumer

import (
	"github.com/quartet-operators/quartet/shared/component"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

func gauges() []component.Gauge[*storage.StorageConsumer, State] {
	return []component.Gauge[*storage.StorageConsumer, State]{
		component.QuotaUse(quotaUse),
		{
			Name:  "quartet_storage_heartbeat_timestamp_seconds",
			Help:  "When an active consumer was last heard, in Unix seconds.",
			Value: heartbeatTimestamp,
		},
	}
}

func quotaUse(consumer *storage.StorageConsumer, _ State) (used, quota float64) {
	if consumer.Status.Used == nil || consumer.Spec.Quota == nil {
		return 0, 0
	}

	return consumer.Status.Used.AsApproximateFloat64(), consumer.Spec.Quota.AsApproximateFloat64()
}

func heartbeatTimestamp(consumer *storage.StorageConsumer, state State) (seconds float64, known bool) {
	if consumer.Spec.State != storage.Active || state.lastHeartbeat.IsZero() {
		return 0, false
	}

	return float64(state.lastHeartbeat.Unix()), true
}
