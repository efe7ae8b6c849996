package addons

import (
	"context"
	"reflect"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/poll"
)

const (
	surveyDeadline = 20 * time.Second
	repairDeadline = time.Minute
	// pollPeriod is the longest time between two surveys, and between two tries to repair.
	pollPeriod = 30 * time.Second
)

// Keeper keeps the add-ons of all clusters. Reading and writing both happen in the background: an
// owner's webhook can make any write hang, and that must hold up no other cluster.
type Keeper struct {
	surveys *poll.Poller[Target, Survey]
	repairs *poll.Poller[Target, []Failure]
}

// NewKeeper returns one that does nothing until a controller starts its Pollers.
func NewKeeper(clusters Clusters) *Keeper {
	survey := func(ctx context.Context, target Target) Survey {
		return clusters.Survey(ctx, target)
	}

	repair := func(ctx context.Context, target Target) []Failure {
		// The owner may have taken an object over since the last survey.
		fresh := clusters.Survey(ctx, target)
		if len(fresh.Outdated) == 0 {
			return nil
		}

		return clusters.Apply(ctx, target, fresh)
	}

	return &Keeper{surveys: poll.New(surveyDeadline, survey), repairs: poll.New(repairDeadline, repair)}
}

// Pollers start a pass when a cluster has changed.
func (k *Keeper) Pollers() []component.Poller {
	return []component.Poller{k.repairs, k.surveys}
}

// Forget stops all calls to a manager's cluster.
func (k *Keeper) Forget(manager client.ObjectKey) {
	k.surveys.Forget(manager)
	k.repairs.Forget(manager)
}

// Observe returns the latest survey, or nil if there is no target. Until there is one of the cluster as it
// should now be, it returns component.ErrNotObserved.
func (k *Keeper) Observe(manager client.ObjectKey, target *Target) (*Survey, error) {
	if target == nil {
		k.Forget(manager)
		return nil, nil
	}

	sample := k.surveys.Track(manager, *target, pollPeriod)
	if sample == nil || !reflect.DeepEqual(sample.Target, *target) {
		k.repairs.Forget(manager)
		return nil, component.ErrNotObserved
	}

	return &sample.Result, nil
}

// Repair goes on for as long as any add-on is missing or differs, and is done when there is nothing to apply.
func (k *Keeper) Repair(
	ctx context.Context, pass *component.Pass, manager client.ObjectKey, target *Target, survey *Survey,
) (outcome.Outcome, error) {
	if survey == nil || len(survey.Outdated) == 0 {
		k.repairs.Forget(manager)
		return outcome.Done(), nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	var failures []Failure
	if last := k.repairs.Track(manager, *target, pollPeriod); last != nil {
		failures = last.Result
	}

	return judgeRepair(survey.Outdated[0], failures), nil
}

// Judge is for a cluster that has nothing to apply. The survey is nil while there is no API server to call.
func Judge(survey *Survey) outcome.Outcome {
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

// Invalid reports a fault in the administrator's manifests.
func Invalid(fault string) outcome.Outcome {
	return outcome.Blocked("AddOnInvalid", "an administrator has to correct %s", fault)
}

func judgeRepair(outdated ID, failures []Failure) outcome.Outcome {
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
		"applying %s. If something in the cluster keeps changing it, remove its label %s",
		outdated, Label)
}
