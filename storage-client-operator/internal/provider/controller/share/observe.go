package share

import (
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

// pollPeriod is the longest time between two inspections of a share, and between two measurements.
const pollPeriod = time.Minute

// State is all that a pass knows about one StorageShare.
type State struct {
	share       *storage.StorageShare
	hasConsumer bool

	desired  desiredState
	observed observation
	// usage is nil until this process has finished its first measurement of the share.
	usage *usageSample
}

func (o *operator) observe(ctx context.Context, view *component.View, share *storage.StorageShare) (State, error) {
	state := State{share: share}

	consumer := &storage.StorageConsumer{}
	err := view.Reference(ctx, consumerKey(share), consumer)
	if client.IgnoreNotFound(err) != nil {
		return State{}, fmt.Errorf("reading StorageConsumer %s: %w", share.Spec.Consumer, err)
	}

	state.hasConsumer = err == nil
	state.desired = desiredStateOf(share, consumer)

	// No pass waits for a measurement, because the tenant's data decides how long one takes.
	state.usage, err = component.LatestSample(view, o.meter, state.measurementTarget(), pollPeriod)
	if err != nil {
		return State{}, err
	}

	inspection, err := component.Sample(view, o.inspector, state.desired, pollPeriod)
	if err != nil {
		return State{}, err
	}

	if inspection != nil {
		state.observed = inspection.Result
	}

	return state, nil
}

// refresh returns the state with the consumer and Ceph as they are now.
func (o *operator) refresh(ctx context.Context, pass *component.Pass, state State) (State, error) {
	consumer := &storage.StorageConsumer{}
	if err := pass.Live.Get(ctx, consumerKey(state.share), consumer); client.IgnoreNotFound(err) != nil {
		return State{}, fmt.Errorf("reading StorageConsumer %s: %w", state.share.Spec.Consumer, err)
	}

	state.desired = desiredStateOf(state.share, consumer)
	state.observed = o.inspectNow(ctx, state)

	return state, nil
}

func (o *operator) inspectNow(ctx context.Context, state State) observation {
	return o.inspector.Refresh(ctx, client.ObjectKeyFromObject(state.share), state.desired)
}

func consumerKey(share *storage.StorageShare) client.ObjectKey {
	return client.ObjectKey{Namespace: share.Namespace, Name: share.Spec.Consumer}
}

func (s State) measurementTarget() measurementTarget {
	return measurementTarget{location: locationOf(s.share), granted: s.desired.granted}
}
