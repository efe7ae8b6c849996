// Package share is the kind StorageShare: one claim's part of Ceph, and its keys.
package share

import (
	"context"
	"fmt"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/poll"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

const (
	stepCeph     = "ceph"
	pollDeadline = 25 * time.Second
	pollPeriod   = time.Minute
)

// State is all that a pass knows about one share.
type State struct {
	share       *storage.StorageShare
	hasConsumer bool
	wish        wish
	sight       sight
	// usage is nil until the first measurement has ended.
	usage *usageSample
}

type operator struct {
	cluster ceph.Cluster
	poller  *poll.Poller[wish, sight]
	meter   *poll.Poller[metered, measurement]
}

// Define describes the kind to the library.
func Define(cluster ceph.Cluster) component.Definition[*storage.StorageShare, State] {
	o := &operator{cluster: cluster, poller: newInspector(cluster), meter: newMeter(cluster)}
	return component.Definition[*storage.StorageShare, State]{
		Operator:  Operator,
		Finalizer: storage.Finalizer,
		New:       func() *storage.StorageShare { return &storage.StorageShare{} },
		Observe:   o.observe,
		Status:    status,
		Registry: component.Registry[State]{
			component.Action[State]{Name: stepCeph, Run: o.converge, Teardown: o.change, Plan: plan},
			// The keys do not need this step, so that no connection can keep a tenant from them.
			component.Action[State]{Name: "connections", Needs: []string{stepCeph}, Run: checkConnections},
			component.Component[State]{
				Name:   "keys",
				Needs:  []string{stepCeph},
				Owns:   []component.Kind{{Object: &corev1.Secret{}}},
				Render: renderKeys,
			},
		},
		References: []client.Object{&storage.StorageConsumer{}},
		Pollers:    []component.Poller{o.poller, o.meter},
		SyncPeriod: time.Minute,
	}
}

func (s State) place() ceph.Location { return placeOf(s.share) }

func (s State) metered() metered { return metered{place: s.place(), granted: s.wish.granted} }

func (s State) consumerKey() client.ObjectKey {
	return client.ObjectKey{Namespace: s.share.Namespace, Name: s.share.Spec.Consumer}
}

func (o *operator) observe(ctx context.Context, view *component.View, share *storage.StorageShare) (State, error) {
	s := State{share: share}

	consumer := &storage.StorageConsumer{}
	err := view.Reference(ctx, s.consumerKey(), consumer)
	if client.IgnoreNotFound(err) != nil {
		return s, err
	}

	s.hasConsumer = err == nil
	s.wish = wishOf(share, consumer)
	if view.Mode != component.Reconciling {
		return s, nil
	}

	s.usage = o.meter.Track(client.ObjectKeyFromObject(share), s.metered(), pollPeriod)
	sample := o.poller.Track(client.ObjectKeyFromObject(share), s.wish, pollPeriod)
	if sample == nil || !reflect.DeepEqual(sample.Target, s.wish) {
		return s, component.ErrNotObserved
	}

	s.sight = sample.Result

	return s, nil
}

func renderKeys(s State) ([]runtime.ApplyConfiguration, error) {
	if !s.wish.granted {
		return nil, nil
	}

	provisioner := s.wish.current[0]
	node := s.wish.current[1]

	return []runtime.ApplyConfiguration{corev1ac.Secret(s.share.Name, s.share.Namespace).WithData(map[string][]byte{
		ProvisionerID:  []byte(provisioner),
		ProvisionerKey: []byte(s.sight.Users[provisioner].Key),
		NodeID:         []byte(node),
		NodeKey:        []byte(s.sight.Users[node].Key),
	})}, nil
}

func plan(s State) []string {
	if s.wish.purged {
		return []string{fmt.Sprintf("ERASES the data of claim %s: %s", s.share.Spec.Claim, DescribeContents(s.share))}
	}

	if !s.wish.granted {
		return []string{"revokes the keys of claim " + s.share.Spec.Claim + ", and ends their connections; its data stays"}
	}

	return nil
}
