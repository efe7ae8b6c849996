package driverset

import (
	"context"
	"time"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

// volumeRetry is how often the volumes are listed while they keep a disabled driver. No watch covers them.
const volumeRetry = 10 * time.Second

// requireDisabledDriversUnused is blocked while a disabled driver has volumes. Without the driver, those could not
// even be unmounted.
func requireDisabledDriversUnused(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if state.set.Spec.External {
		return outcome.Done(), nil
	}

	for _, driver := range state.drivers() {
		if !driver.disabled {
			continue
		}

		volumes, err := csi.ListVolumes(ctx, pass.Live)
		if err != nil {
			return outcome.Outcome{}, err
		}

		if inUse := volumes.OfDriver(driver.name).Descriptions(); len(inUse) > 0 {
			const message = "%s.disabled: the driver stays for as long as these need it: %s. Delete them, or unset it"
			blocked := outcome.Blocked("DriverInUse", message, driver.driverType, csi.JoinNames(inUse))

			return blocked.After(volumeRetry), nil
		}
	}

	return outcome.Done(), nil
}
