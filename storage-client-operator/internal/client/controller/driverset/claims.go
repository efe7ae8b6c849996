package driverset

import (
	"context"
	"fmt"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

// doNothing is the Run of an action that has only a Teardown.
func doNothing(context.Context, *component.Pass, State) (outcome.Outcome, error) {
	return outcome.Done(), nil
}

// awaitNoClaimsOrVolumes holds the deletion of the DriverSet while anything needs the drivers.
func awaitNoClaimsOrVolumes(ctx context.Context, pass *component.Pass, _ State) (outcome.Outcome, error) {
	volumes, err := csi.ListVolumes(ctx, pass.Live)
	if err != nil {
		return outcome.Outcome{}, err
	}

	var claims ocs.StorageClaimList
	if err := pass.Live.List(ctx, &claims); err != nil {
		return outcome.Outcome{}, fmt.Errorf("listing the claims: %w", err)
	}

	remaining := volumes.OfAnyCluster().Descriptions()
	for _, claim := range claims.Items {
		remaining = append(remaining, "StorageClaim "+claim.Name)
	}

	if len(remaining) > 0 {
		const message = "the drivers stay for as long as these need them: %s. Delete them first"

		return outcome.Blocked("DriversInUse", message, csi.JoinNames(remaining)), nil
	}

	return outcome.Done(), nil
}
