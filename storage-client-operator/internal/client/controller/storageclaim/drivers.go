package storageclaim

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/driverset"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

const (
	reasonDriversNotConfigured = "DriversNotConfigured"
	reasonDriverNotReady       = "DriverNotReady"
)

// requireDriverSet holds back the classes until the drivers' settings are known. A volume that is created with the
// wrong mounter keeps it.
func requireDriverSet(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if state.driverSet == nil {
		const message = "waiting for DriverSet %s to be created"

		return outcome.Waiting(reasonDriversNotConfigured, message, driverset.Name), nil
	}

	return outcome.Done(), nil
}

// awaitDriverReady is done once the driver's config has the claim, and the driver runs.
func awaitDriverReady(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if !state.csiConfig.Has(state.claim, state.grantedLocation(), state.namespace) {
		const message = "waiting for ConfigMap %s to have the claim. If that lasts, see the DriverSet's status"

		return outcome.Waiting(reasonDriversNotConfigured, message, csi.ConfigMapName), nil
	}

	return state.checkDriver(), nil
}

// checkDriver is done if the claim's driver can create and mount volumes. The DriverSet must exist.
func (s State) checkDriver() outcome.Outcome {
	conditionType := driverset.ConditionCephFSReady
	if s.claim.Spec.IsBlock() {
		conditionType = driverset.ConditionRBDReady
	}

	ready := meta.FindStatusCondition(s.driverSet.Status.Conditions, conditionType)

	switch {
	case ready == nil:
		return outcome.Waiting(reasonDriverNotReady, "waiting for DriverSet %s to report on the driver", driverset.Name)
	case ready.Reason == driverset.ReasonDisabled:
		return outcome.Blocked(ready.Reason, "%s. Unset it, or delete this claim", ready.Message)
	case ready.Status != metav1.ConditionTrue:
		return s.driverNotReady(ready.Message)
	default:
		return s.kmsCheck
	}
}

// driverNotReady repeats why the DriverSet is stalled, if it is. A claim's owner may have no right to read it.
func (s State) driverNotReady(message string) outcome.Outcome {
	stalled := meta.FindStatusCondition(s.driverSet.Status.Conditions, component.ConditionStalled)
	if stalled == nil || stalled.Status != metav1.ConditionTrue {
		return outcome.Waiting(reasonDriverNotReady, "%s", message)
	}

	return outcome.Blocked(reasonDriverNotReady,
		"%s. DriverSet %s is stalled: %s", message, driverset.Name, stalled.Message)
}
