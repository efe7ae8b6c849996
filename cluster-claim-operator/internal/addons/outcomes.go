package addons

import (
	"github.com/quartet-operators/quartet/shared/outcome"
)

// The reasons for a mistake in the administrator's add-ons.
const (
	ReasonMissing = "AddOnMissing"
	ReasonInvalid = "AddOnInvalid"
)

// OutcomeOf says how the add-ons of a cluster stand when none is left to apply. The survey is nil while there is no
// API server to call.
func OutcomeOf(survey *Survey) outcome.Outcome {
	switch {
	case survey == nil:
		return outcome.Waiting("APIServerNotReady", "waiting for the API server to be ready and have an address")
	case survey.Problem != "":
		return outcome.Waiting("APIServerNotAnswering", "the operator cannot read the cluster: %s", survey.Problem)
	case survey.InvalidManifest != "":
		return Invalid(survey.InvalidManifest)
	}

	return outcome.Done()
}

// Invalid returns the outcome for a mistake in one of the administrator's manifests.
func Invalid(mistake string) outcome.Outcome {
	return outcome.Blocked(ReasonInvalid, "an administrator has to correct %s", mistake)
}

func repairOutcome(outdated ID, failures []Failure) outcome.Outcome {
	for _, failure := range failures {
		if failure.Refused {
			return outcome.Blocked("AddOnRefused",
				"the cluster has refused %s: %s. Remove the cause in the cluster, "+
					"or have an administrator correct the add-on",
				failure.Object, failure.Message)
		}
	}

	if len(failures) > 0 {
		return outcome.Waiting("AddOnNotApplied", "cannot apply %s yet: %s", failures[0].Object, failures[0].Message)
	}

	return outcome.Waiting("ApplyingAddOns",
		"applying %s. If something in the cluster keeps changing it, remove its label %s", outdated, Label)
}
