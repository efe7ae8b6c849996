package webhooks

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	resync      = time.Minute
	syncTimeout = 20 * time.Second
	firstRetry  = 100 * time.Millisecond
	lastRetry   = 10 * time.Second
)

// NeedLeaderElection is false, because the API server calls standby replicas too.
func (k *keeper) NeedLeaderElection() bool { return false }

// Start syncs whenever one of the objects changes, and at intervals.
func (k *keeper) Start(ctx context.Context) error {
	changed := make(chan struct{}, 1)
	notify := func(any) {
		select {
		case changed <- struct{}{}:
		default:
		}
	}

	handler := toolscache.ResourceEventHandlerFuncs{
		AddFunc:    notify,
		DeleteFunc: notify,
		UpdateFunc: func(_, object any) { notify(object) },
	}

	for _, kind := range slices.Concat(k.kinds, []client.Object{&corev1.Secret{}}) {
		informer, err := k.watches.GetInformer(ctx, kind)
		if err != nil {
			return err
		}

		if _, err := informer.AddEventHandler(handler); err != nil {
			return err
		}
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return k.watches.Start(ctx) })
	k.keep(ctx, changed)

	return group.Wait()
}

func (k *keeper) keep(ctx context.Context, changed <-chan struct{}) {
	retry := firstRetry

	for {
		attempt, cancel := context.WithTimeout(ctx, syncTimeout)
		wait, err := k.sync(attempt)
		cancel()

		switch {
		case err == nil:
			retry = firstRetry
		case apierrors.IsConflict(err), ctx.Err() != nil:
			wait = firstRetry
		default:
			k.log.Error(err, "Cannot keep the webhooks' certificate")
			wait = retry
			retry = min(2*retry, lastRetry)
		}

		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-time.After(wait):
		}
	}
}
