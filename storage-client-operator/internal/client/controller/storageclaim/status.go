package storageclaim

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
)

func status(claim *ocs.StorageClaim, state State, report component.Report) []metav1.Condition {
	// The location goes into the drivers' config and names the Secrets, so it is published only once those exist.
	if !report.Deleting && report.Step(stepSecrets).Done() {
		claim.Status.Location = new(state.grantedLocation())
	}

	claim.Status.Phase = nextPhase(claim.Status.Phase, state, report)

	return nil
}

func nextPhase(current ocs.ClaimPhase, state State, report component.Report) ocs.ClaimPhase {
	switch {
	case report.Deleting:
		return ocs.ClaimDeleting
	case report.Outcome().Done():
		return ocs.ClaimReady
	case current == ocs.ClaimReady && canCreateVolumes(state, report):
		return ocs.ClaimReady
	case report.Outcome().Blocked():
		return ocs.ClaimFailed
	case report.Step(stepClient).Done():
		return ocs.ClaimConfiguring
	default:
		return ocs.ClaimInitializing
	}
}

// canCreateVolumes reports whether a claim that was ready still works. It needs its class and its driver, but not
// the provider.
func canCreateVolumes(state State, report component.Report) bool {
	if report.Step(stepClasses).Outcome.Blocked() || state.driverSet == nil {
		return false
	}

	return state.checkDriver().Done()
}
