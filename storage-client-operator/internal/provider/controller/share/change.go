package share

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// patienceWithErasure is long, since Ceph removes a large image object by object, and tells of no progress.
const patienceWithErasure = 12 * time.Hour

var readingBack = outcome.Waiting("Changing", "reading Ceph back").After(100 * time.Millisecond)

func (o *operator) converge(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if awaited := s.awaitRestore(); !awaited.Done() {
		return awaited, nil
	}

	if len(s.wish.changes(s.sight)) == 0 || s.sight.problem != "" && s.wish.granted {
		return s.sight.outcome(), nil
	}

	result, err := o.change(ctx, pass, s)
	if err != nil || !result.Done() {
		return result, err
	}

	// The keys are rendered from the next observation.
	return readingBack, nil
}

// change decides anew, on the consumer and on Ceph as they are now.
func (o *operator) change(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	consumer := &storage.StorageConsumer{}
	if err := pass.Live.Get(ctx, s.consumerKey(), consumer); client.IgnoreNotFound(err) != nil {
		return outcome.Outcome{}, err
	}

	key := client.ObjectKeyFromObject(s.share)
	s.wish = wishOf(s.share, consumer)
	s.sight = o.poller.Refresh(ctx, key, s.wish)

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	if changes := s.wish.changes(s.sight); len(changes) > 0 {
		result, err := o.applyAll(ctx, pass, s, changes)
		if err != nil || !result.Done() {
			return result, err
		}

		s.sight = o.poller.Refresh(ctx, key, s.wish)
	}

	return s.afterChanges(), nil
}

func (s State) afterChanges() outcome.Outcome {
	// A share whose pool is gone can still be deleted, once it is known to have no keys.
	deleting := s.share.DeletionTimestamp != nil
	needsPlace := !deleting || s.wish.purged || !s.sight.isKeyless()

	switch {
	case s.sight.problem != "" && needsPlace:
		return s.sight.outcome()
	case len(s.wish.changes(s.sight)) > 0:
		return readingBack
	case deleting:
		return s.wish.connectionsEnded(s.sight)
	}

	return outcome.Done()
}

func (o *operator) applyAll(
	ctx context.Context, pass *component.Pass, s State, changes []change,
) (outcome.Outcome, error) {
	// A connection that cannot be ended does not save its key.
	var disconnectErr error

	for _, next := range changes {
		cutsOff := next.verb == disconnect || next.verb == revoke
		if s.sight.problem != "" && !cutsOff {
			return s.sight.outcome(), disconnectErr
		}

		err := o.apply(ctx, s.wish, next)
		switch {
		case err == nil:
			pass.Eventf(corev1.EventTypeNormal, string(next.verb), "for claim %s of consumer %s", s.share.Spec.Claim, s.share.Spec.Consumer)
		case next.verb == disconnect:
			disconnectErr = err
		case errors.Is(err, ceph.ErrErasing):
			const advice = "Ceph's manager is erasing the images. If that lasts, see `ceph rbd task list`"
			return outcome.Waiting("Erasing", advice).After(2 * time.Second).Within(patienceWithErasure), nil
		default:
			return outcome.Outcome{}, errors.Join(disconnectErr, err)
		}
	}

	return outcome.Outcome{}, disconnectErr
}

func (o *operator) apply(ctx context.Context, w wish, next change) error {
	switch next.verb {
	case disconnect:
		return o.cluster.Disconnect(ctx, next.connections)
	case revoke:
		return o.cluster.Revoke(ctx, next.user)
	case prepare:
		return o.cluster.Prepare(ctx, w.place, w.limit)
	case grant:
		return o.cluster.Grant(ctx, next.user, next.caps)
	case setCaps:
		return o.cluster.SetCaps(ctx, next.user, next.caps)
	default:
		return o.cluster.Purge(ctx, w.place)
	}
}
