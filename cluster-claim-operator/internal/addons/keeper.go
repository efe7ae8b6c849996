package addons

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/poll"
)

const (
	surveyDeadline = 20 * time.Second
	repairDeadline = time.Minute
	// pollPeriod is the longest time between two surveys, and between two attempts to repair.
	pollPeriod = 30 * time.Second
)

// Keeper maintains the add-ons of all clusters. It both reads and writes in the background, because an owner's
// webhook can make any write hang, and that must not hold up other clusters.
type Keeper struct {
	surveys *poll.Poller[Target, Survey]
	repairs *poll.Poller[Target, []Failure]
}

// NewKeeper returns a Keeper that does nothing until a controller starts its Pollers.
func NewKeeper(clusters Clusters) *Keeper {
	// In a preview, clusters is nil, and the method value clusters.Survey would panic here.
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

// Pollers returns the pollers for component.Definition.Pollers.
func (k *Keeper) Pollers() []component.Poller {
	return []component.Poller{k.repairs, k.surveys}
}

// Observe returns the latest survey of a ClusterManager's cluster. It returns nil if the target is nil, and in a
// preview. Until there is a survey of exactly this target, it returns component.ErrNotObserved.
func (k *Keeper) Observe(view *component.View, manager client.ObjectKey, target *Target) (*Survey, error) {
	if target == nil {
		k.StopRepair(manager)

		return nil, nil
	}

	sample, err := component.Sample(view, k.surveys, *target, pollPeriod)
	if err != nil {
		// A repair that is under way has an earlier target.
		k.StopRepair(manager)

		return nil, err
	}

	if sample == nil {
		return nil, nil
	}

	return &sample.Result, nil
}

// Repair applies outdated add-ons in the background, again and again until StopRepair. It returns how the last attempt
// went, which is never done. The survey must have found something outdated.
func (k *Keeper) Repair(manager client.ObjectKey, target Target, survey Survey) outcome.Outcome {
	var failures []Failure
	if last := k.repairs.Track(manager, target, pollPeriod); last != nil {
		failures = last.Result
	}

	return repairOutcome(survey.Outdated[0], failures)
}

// StopRepair ends all writes to a ClusterManager's cluster.
func (k *Keeper) StopRepair(manager client.ObjectKey) {
	k.repairs.Forget(manager)
}
