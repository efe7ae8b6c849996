package share

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/poll"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// ConditionMeasured is true while the status has a share's present usage.
const ConditionMeasured = "Measured"

const measureDeadline = 5 * time.Minute

// metered is what a measurement is of. A share is measured again as soon as it gains or loses its keys,
// so that the figures before a purge include the last writes.
type metered struct {
	place   ceph.Location
	granted bool
}

type measurement struct {
	ceph.Usage
	problem string
}

type usageSample = poll.Sample[metered, measurement]

// newMeter has a poller of its own, which no pass waits for. A tenant decides how long a measurement takes.
func newMeter(cluster ceph.Cluster) *poll.Poller[metered, measurement] {
	return poll.New(measureDeadline, func(ctx context.Context, target metered) measurement {
		usage, err := cluster.Measure(ctx, target.place)
		if err != nil {
			return measurement{problem: err.Error()}
		}

		const mebibyte = 1 << 20
		usage.Used = (usage.Used + mebibyte - 1) / mebibyte * mebibyte

		return measurement{Usage: usage}
	})
}

// reportUsage fills in the status from the latest sample, which is nil until this process has taken one.
func reportUsage(status *storage.StorageShareStatus, wanted metered, sample *usageSample) metav1.Condition {
	earlier := meta.FindStatusCondition(status.Conditions, ConditionMeasured)
	if sample == nil && earlier != nil {
		return *earlier
	}

	if sample == nil || sample.Target != wanted {
		return metav1.Condition{
			Type:    ConditionMeasured,
			Status:  metav1.ConditionUnknown,
			Reason:  "Measuring",
			Message: "the measurement has not finished",
		}
	}

	if problem := sample.Result.problem; problem != "" {
		// An earlier figure still counts against the quota, but an earlier zero may hide anything.
		if status.Used != nil && status.Used.IsZero() {
			status.Used = nil
		}

		return component.Condition(ConditionMeasured, false, "MeasurementFailed", problem)
	}

	status.Used = resource.NewQuantity(sample.Result.Used, resource.BinarySI)
	status.Provisioned = resource.NewQuantity(sample.Result.Provisioned, resource.BinarySI)
	status.Volumes = sample.Result.Volumes

	return component.Condition(ConditionMeasured, true, "Measured", "")
}

// IsMeasured is false if the share may hold more than its status says.
func IsMeasured(share *storage.StorageShare) bool {
	return share.Status.Used != nil && meta.IsStatusConditionTrue(share.Status.Conditions, ConditionMeasured)
}

// DescribeContents says what a purge would erase.
func DescribeContents(share *storage.StorageShare) string {
	if !IsMeasured(share) {
		return "an unknown amount of data"
	}

	amount := share.Status.Used.String()
	if share.Spec.FileSystem != "" {
		// The walk through a subvolume's snapshots is bounded.
		amount = "at least " + amount
	}

	return fmt.Sprintf("%d volumes and all snapshots, %s in all", share.Status.Volumes, amount)
}
