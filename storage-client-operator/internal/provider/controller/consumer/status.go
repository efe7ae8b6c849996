package consumer

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

func status(c *storage.StorageConsumer, s State, report component.Report) []metav1.Condition {
	if len(s.monitors.addresses) > 0 {
		c.Status.Monitors = s.monitors.addresses
	}

	used, unmeasured := totalUsage(s.shares)
	c.Status.Used = used
	c.Status.Provisioned = totalProvisioned(s.shares)

	return []metav1.Condition{withinQuota(c, unmeasured), s.heardAt(report.Now), confined(c)}
}

func confined(c *storage.StorageConsumer) metav1.Condition {
	if len(c.Spec.Networks) == 0 {
		const message = "its block keys can blocklist only a single connection whose nonce they know, and cannot fence a node. " +
			"Set spec.networks to confine them to its own addresses"
		return component.Condition(ConditionConfined, false, "NoNetworks", message)
	}

	message := "its block keys can blocklist only addresses in " + strings.Join(c.Spec.Networks, ", ")

	return component.Condition(ConditionConfined, true, "OwnNetworks", message)
}

// totalUsage also names the shares that may hold more than they report. The total is nil where a zero
// could hide their data.
func totalUsage(shares []storage.StorageShare) (used *resource.Quantity, unmeasured []string) {
	var bytes int64
	for i, each := range shares {
		bytes += cmp.Or(each.Status.Used, &resource.Quantity{}).Value()

		if !share.IsMeasured(&shares[i]) {
			unmeasured = append(unmeasured, each.Name)
		}
	}

	if bytes == 0 && len(unmeasured) > 0 {
		return nil, unmeasured
	}

	return resource.NewQuantity(bytes, resource.BinarySI), unmeasured
}

// totalProvisioned is nil until a share has been measured.
func totalProvisioned(shares []storage.StorageShare) *resource.Quantity {
	var total *resource.Quantity
	for _, each := range shares {
		if size := each.Status.Provisioned; size != nil {
			total = cmp.Or(total, resource.NewQuantity(0, resource.BinarySI))
			total.Add(*size)
		}
	}

	return total
}

// Excess goes by what was last measured.
func Excess(c *storage.StorageConsumer) (reason, description string) {
	return pb.Usage{Quota: c.Spec.Quota, Used: c.Status.Used, Provisioned: c.Status.Provisioned}.Excess()
}

func withinQuota(c *storage.StorageConsumer, unmeasured []string) metav1.Condition {
	if c.Spec.Quota == nil {
		return component.Condition(ConditionWithinQuota, true, "NoQuota", "it has no quota")
	}

	if reason, excess := Excess(c); reason != "" {
		return component.Condition(ConditionWithinQuota, false, reason, excess+", and it gets no further claims")
	}

	if len(unmeasured) > 0 {
		return metav1.Condition{
			Type:    ConditionWithinQuota,
			Status:  metav1.ConditionUnknown,
			Reason:  "NotMeasured",
			Message: "there is no present measurement of " + strings.Join(unmeasured, ", "),
		}
	}

	usage := fmt.Sprintf("it uses %s of %s", c.Status.Used, c.Spec.Quota)

	return component.Condition(ConditionWithinQuota, true, "WithinQuota", usage)
}

func (s State) heardAt(now time.Time) metav1.Condition {
	spec := s.consumer.Spec
	switch {
	case spec.State != storage.Active:
		return metav1.Condition{
			Type:    ConditionHeard,
			Status:  metav1.ConditionUnknown,
			Reason:  string(spec.State),
			Message: "only an active consumer sends heartbeats",
		}
	case s.heard.IsZero():
		return component.Condition(ConditionHeard, false, "Silent", spec.ClientName+" has sent no heartbeat")
	case now.Sub(s.heard) > silence:
		return component.Condition(ConditionHeard, false, "Silent", spec.ClientName+" has been silent since "+s.heard.UTC().Format(time.RFC3339))
	}

	return component.Condition(ConditionHeard, true, "Heartbeat", spec.ClientName+" sends heartbeats")
}
