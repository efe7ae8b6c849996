package share

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

// reportUsage copies the latest measurement into the status, and returns the condition Measured.
func reportUsage(shareStatus *storage.StorageShareStatus, state State) metav1.Condition {
	sample := state.usage

	// After a restart of the provider, the earlier report stays until there is a new measurement.
	earlier := meta.FindStatusCondition(shareStatus.Conditions, ConditionMeasured)
	if sample == nil && earlier != nil {
		return *earlier
	}

	if sample == nil || sample.Target != state.measurementTarget() {
		return unknownCondition(ConditionMeasured, "Measuring", "the measurement has not finished")
	}

	measured := sample.Result
	if measured.errorText != "" {
		// An earlier figure still counts against the quota. An earlier zero is removed, because it could hide any
		// amount of data.
		if shareStatus.Used != nil && shareStatus.Used.IsZero() {
			shareStatus.Used = nil
		}

		return component.Condition(ConditionMeasured, false, "MeasurementFailed", measured.errorText)
	}

	shareStatus.Used = resource.NewQuantity(measured.Used, resource.BinarySI)
	shareStatus.Provisioned = resource.NewQuantity(measured.Provisioned, resource.BinarySI)
	shareStatus.Volumes = measured.Volumes

	return component.Condition(ConditionMeasured, true, "Measured", "")
}

// IsMeasured reports whether the status has the share's current usage. If not, the share may hold more than it says.
func IsMeasured(share *storage.StorageShare) bool {
	return share.Status.Used != nil && meta.IsStatusConditionTrue(share.Status.Conditions, ConditionMeasured)
}

// DescribeContents says in words what a purge of the share would erase.
func DescribeContents(share *storage.StorageShare) string {
	if !IsMeasured(share) {
		return "an unknown amount of data"
	}

	amount := share.Status.Used.String()
	if !locationOf(share).IsBlock() {
		// A measurement reads only a limited number of the files in a subvolume's snapshots.
		amount = "at least " + amount
	}

	return fmt.Sprintf("%d volumes and all snapshots, %s in all", share.Status.Volumes, amount)
}
