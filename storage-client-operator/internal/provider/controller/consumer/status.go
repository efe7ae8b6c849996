package consumer

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

// The conditions of a StorageConsumer, besides those of the library.
const (
	// ConditionConfined is true if the consumer's keys can blocklist only addresses in its own networks.
	ConditionConfined = "Confined"
	// ConditionHeard is true while the client sends heartbeats.
	ConditionHeard = "Heard"
	// ConditionWithinQuota is true while neither the data nor the sum of the volumes' sizes exceeds the quota.
	ConditionWithinQuota = "WithinQuota"
)

// maxSilence is how long a client may send no heartbeat before that is reported.
const maxSilence = 5 * time.Minute

func status(consumer *storage.StorageConsumer, state State, report component.Report) []metav1.Condition {
	// While Ceph does not answer, clients go on getting the last known monitors.
	if len(state.monitors.addresses) > 0 {
		consumer.Status.Monitors = state.monitors.addresses
	}

	used, unmeasured := totalUsed(state.shares)
	consumer.Status.Used = used
	consumer.Status.Provisioned = totalProvisioned(state.shares)

	return []metav1.Condition{
		withinQuotaCondition(consumer, unmeasured),
		state.heardCondition(report.Now),
		confinedCondition(consumer),
	}
}

// totalUsed adds up what the shares hold, and names those that may hold more than they report. The total is nil if
// it would be zero and there is such a share.
func totalUsed(shares []storage.StorageShare) (used *resource.Quantity, unmeasured []string) {
	var total int64
	for i := range shares {
		ownShare := &shares[i]

		if ownShare.Status.Used != nil {
			total += ownShare.Status.Used.Value()
		}

		if !share.IsMeasured(ownShare) {
			unmeasured = append(unmeasured, ownShare.Name)
		}
	}

	if total == 0 && len(unmeasured) > 0 {
		return nil, unmeasured
	}

	return resource.NewQuantity(total, resource.BinarySI), unmeasured
}

// totalProvisioned adds up the sizes of the shares' volumes. It is nil until a share has been measured.
func totalProvisioned(shares []storage.StorageShare) *resource.Quantity {
	var total *resource.Quantity
	for _, ownShare := range shares {
		provisioned := ownShare.Status.Provisioned
		if provisioned == nil {
			continue
		}

		if total == nil {
			total = resource.NewQuantity(0, resource.BinarySI)
		}

		total.Add(*provisioned)
	}

	return total
}

// UsageOf returns the consumer's quota, with its usage as last measured.
func UsageOf(consumer *storage.StorageConsumer) pb.Usage {
	return pb.Usage{
		Quota:       consumer.Spec.Quota,
		Used:        consumer.Status.Used,
		Provisioned: consumer.Status.Provisioned,
	}
}

func withinQuotaCondition(consumer *storage.StorageConsumer, unmeasured []string) metav1.Condition {
	if consumer.Spec.Quota == nil {
		return component.Condition(ConditionWithinQuota, true, "NoQuota", "the consumer has no quota")
	}

	if reason, excess := UsageOf(consumer).Excess(); reason != "" {
		return component.Condition(ConditionWithinQuota, false, reason, excess+", and it gets no further claims")
	}

	if len(unmeasured) > 0 {
		return metav1.Condition{
			Type:    ConditionWithinQuota,
			Status:  metav1.ConditionUnknown,
			Reason:  "NotMeasured",
			Message: "there is no current measurement of " + strings.Join(unmeasured, ", "),
		}
	}

	message := fmt.Sprintf("it uses %s of %s", consumer.Status.Used, consumer.Spec.Quota)

	return component.Condition(ConditionWithinQuota, true, "WithinQuota", message)
}

func (s State) heardCondition(now time.Time) metav1.Condition {
	spec := s.consumer.Spec

	switch {
	case spec.State != storage.Active:
		return metav1.Condition{
			Type:    ConditionHeard,
			Status:  metav1.ConditionUnknown,
			Reason:  string(spec.State),
			Message: "only an active consumer sends heartbeats",
		}

	case s.lastHeartbeat.IsZero():
		return component.Condition(ConditionHeard, false, "Silent", spec.ClientName+" has sent no heartbeat")

	case now.Sub(s.lastHeartbeat) > maxSilence:
		since := s.lastHeartbeat.UTC().Format(time.RFC3339)

		return component.Condition(ConditionHeard, false, "Silent", spec.ClientName+" has been silent since "+since)

	default:
		return component.Condition(ConditionHeard, true, "Heartbeat", spec.ClientName+" sends heartbeats")
	}
}

func confinedCondition(consumer *storage.StorageConsumer) metav1.Condition {
	if len(consumer.Spec.Networks) == 0 {
		const message = "the consumer's block keys can blocklist only a single connection whose nonce they know, " +
			"and cannot fence a node. Set spec.networks to confine them to its own addresses"

		return component.Condition(ConditionConfined, false, "NoNetworks", message)
	}

	message := "the consumer's block keys can blocklist only addresses in " + strings.Join(consumer.Spec.Networks, ", ")

	return component.Condition(ConditionConfined, true, "OwnNetworks", message)
}
