// Package share is the kind StorageShare: one claim's part of Ceph, and its keys.
package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/poll"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/ceph"
)

const (
	// ConditionAccessible is true while Ceph has any key for the share.
	ConditionAccessible = "Accessible"

	stepCeph                 = "ceph"
	pollDeadline, pollPeriod = 25 * time.Second, time.Minute
)

type sight struct {
	ceph.Found
	problem string
}

// State is all that a pass knows about one share.
type State struct {
	share *storage.StorageShare
	wish  wish
	sight sight
	// usage is nil until the first measurement has ended.
	usage *usageSample
}

type operator struct {
	cluster ceph.Cluster
	poller  *poll.Poller[ceph.Place, sight]
	meter   *poll.Poller[metered, measurement]
}

// Define describes the kind to the library.
func Define(cluster ceph.Cluster) component.Definition[*storage.StorageShare, State] {
	o := &operator{cluster: cluster, poller: newInspector(cluster), meter: newMeter(cluster)}
	return component.Definition[*storage.StorageShare, State]{
		Operator: Operator, Finalizer: storage.Finalizer, New: func() *storage.StorageShare { return &storage.StorageShare{} }, Observe: o.observe, Status: status,
		Registry: component.Registry[State]{
			component.Action[State]{Name: stepCeph, Run: o.converge, Teardown: o.change, Plan: plan},
			component.Component[State]{Name: "keys", Needs: []string{stepCeph}, Owns: []component.Kind{{Object: &corev1.Secret{}}}, Render: renderKeys},
		},
		References: []client.Object{&storage.StorageConsumer{}},
		Sources:    []source.Source{o.poller, o.meter},
		Forget:     o.forget,
		SyncPeriod: time.Minute,
	}
}

func newInspector(cluster ceph.Cluster) *poll.Poller[ceph.Place, sight] {
	return poll.New(pollDeadline, func(ctx context.Context, place ceph.Place) sight {
		found, err := cluster.Inspect(ctx, place)
		if err != nil {
			return sight{Found: ceph.Found{Users: found.Users}, problem: err.Error()}
		}

		return sight{Found: found}
	})
}

func (o *operator) forget(key client.ObjectKey) {
	o.poller.Forget(key)
	o.meter.Forget(key)
}

func (s State) place() ceph.Place { return placeOf(s.share) }

func (s State) metered() metered { return metered{place: s.place(), granted: s.wish.granted} }

func (s State) consumerKey() client.ObjectKey {
	return client.ObjectKey{Namespace: s.share.Namespace, Name: s.share.Spec.Consumer}
}

func (o *operator) observe(ctx context.Context, view *component.View, share *storage.StorageShare) (State, error) {
	s, consumer := State{share: share}, &storage.StorageConsumer{}
	err := client.IgnoreNotFound(view.Reference(ctx, s.consumerKey(), consumer))
	if s.wish = wishOf(share, consumer); err != nil || view.Mode != component.Reconciling {
		return s, err
	}
	s.usage = o.meter.Track(client.ObjectKeyFromObject(share), s.metered(), pollPeriod)
	sample := o.poller.Track(client.ObjectKeyFromObject(share), s.place(), pollPeriod)
	if sample == nil || sample.Target != s.place() {
		return s, component.ErrNotObserved
	}
	s.sight = sample.Result
	return s, nil
}

func (o *operator) converge(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if len(s.wish.changes(s.sight.Found)) == 0 || s.sight.problem != "" && s.wish.granted {
		return s.sight.outcome(), nil
	} else if result, err := o.change(ctx, pass, s); err != nil || !result.Done() {
		return result, err
	}
	// The keys are rendered from the next observation.
	return outcome.Waiting("Changing", "reading Ceph back").After(100 * time.Millisecond), nil
}

func (s sight) outcome() outcome.Outcome {
	if s.problem != "" {
		return outcome.Waiting("CephFailed", "%s", s.problem)
	}
	return outcome.Done()
}

// change decides anew, on the consumer and on Ceph as they are now.
func (o *operator) change(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	key, consumer := client.ObjectKeyFromObject(s.share), &storage.StorageConsumer{}
	now := o.poller.Refresh(ctx, key, s.place())
	if err := errors.Join(client.IgnoreNotFound(pass.Live.Get(ctx, s.consumerKey(), consumer)), pass.Confirm(ctx)); err != nil {
		return outcome.Done(), err
	}
	w := wishOf(s.share, consumer)
	changes := w.changes(now.Found)
	for _, next := range changes {
		var err error
		switch {
		case next.verb == revoke:
			err = o.cluster.Revoke(ctx, next.user)
		case now.problem != "":
			return now.outcome(), nil
		case next.verb == prepare:
			err = o.cluster.Prepare(ctx, s.place(), w.limit)
		case next.verb == grant:
			err = o.cluster.Grant(ctx, next.user, next.caps)
		case next.verb == setCaps:
			err = o.cluster.SetCaps(ctx, next.user, next.caps)
		default:
			err = o.cluster.Purge(ctx, s.place())
		}
		if errors.Is(err, ceph.ErrErasing) {
			const advice = "Ceph's manager is erasing the images. If that lasts, see `ceph rbd task list`"
			return outcome.Waiting("Erasing", advice).After(2 * time.Second), nil
		}
		if err != nil {
			return outcome.Done(), err
		}
		pass.Eventf(corev1.EventTypeNormal, string(next.verb), "for claim %s of consumer %s", s.share.Spec.Claim, s.share.Spec.Consumer)
	}
	if len(changes) > 0 {
		now = o.poller.Refresh(ctx, key, s.place())
	}
	// A share whose pool is gone can still be deleted, once it is known to have no keys.
	if s.share.DeletionTimestamp != nil && !w.purged && now.Users != nil && len(now.Users) == 0 {
		return outcome.Done(), nil
	}
	return now.outcome(), nil
}

func renderKeys(s State) ([]runtime.ApplyConfiguration, error) {
	if !s.wish.granted {
		return nil, nil
	}
	provisioner, node := s.wish.current[0], s.wish.current[1]
	return []runtime.ApplyConfiguration{corev1ac.Secret(s.share.Name, s.share.Namespace).WithData(map[string][]byte{
		ProvisionerID:  []byte(provisioner),
		ProvisionerKey: []byte(s.sight.Users[provisioner].Key),
		NodeID:         []byte(node),
		NodeKey:        []byte(s.sight.Users[node].Key),
	})}, nil
}

func plan(s State) []string {
	if s.wish.purged {
		return []string{fmt.Sprintf("ERASES the data of claim %s: %s", s.share.Spec.Claim, Contents(s.share))}
	} else if !s.wish.granted {
		return []string{"revokes the keys of claim " + s.share.Spec.Claim + "; its data stays"}
	}
	return nil
}

func status(share *storage.StorageShare, s State, _ component.Report) []metav1.Condition {
	return []metav1.Condition{s.accessible(), reportUsage(&share.Status, s.metered(), s.usage)}
}

func (s State) accessible() metav1.Condition {
	spec := s.share.Spec

	switch {
	case s.sight.Users == nil:
		return metav1.Condition{
			Type:    ConditionAccessible,
			Status:  metav1.ConditionUnknown,
			Reason:  "CephFailed",
			Message: s.sight.problem,
		}
	case len(s.sight.Users) > 0:
		encryption := cmp.Or(spec.EncryptionMethod, "none")
		message := fmt.Sprintf("Ceph has keys for claim %s (encryption: %s)", spec.Claim, encryption)
		return component.Condition(ConditionAccessible, true, "HasKeys", message)
	case s.sight.Exists || s.sight.problem != "":
		const message = "it has no keys, and its data stays until it is purged"
		return component.Condition(ConditionAccessible, false, "DataKept", message)
	}

	return component.Condition(ConditionAccessible, false, "NoData", "Ceph has nothing of it")
}
