// Package storageclaim is the kind StorageClaim: storage from a provider, as a StorageClass.
package storageclaim

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/poll"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

const (
	stepClient  = "client"
	stepStorage = "storage"
	stepSecrets = "secrets"
	stepDrivers = "drivers"
	stepClasses = "classes"
)

// Options are the operator's own.
type Options struct {
	// Namespace holds the Secrets, and the drivers' config.
	Namespace string
	Remote    remote.Client
}

type operator struct {
	Options
	poller *poll.Poller[remote.Claim, remote.Grant]
	parser csi.Parser
}

// Define describes the kind to the library. Volumes are awaited twice on the way out: before the classes go, and
// again once no more can be made.
func Define(options Options) component.Definition[*ocs.StorageClaim, State] {
	type (
		action = component.Action[State]
		part   = component.Component[State]
	)

	o := &operator{Options: options, poller: poll.New(remote.Timeout, options.Remote.Fetch)}

	return component.Definition[*ocs.StorageClaim, State]{
		Operator:  platform.Operator,
		Finalizer: ocs.ClaimFinalizer,
		New:       func() *ocs.StorageClaim { return &ocs.StorageClaim{} },
		Observe:   o.observe,
		Status:    status,
		Review:    review,
		Registry: component.Registry[State]{
			action{Name: stepClient, Run: bind},
			action{Name: stepStorage, Needs: []string{stepClient}, Run: o.fulfill, Teardown: o.giveBack, Plan: plan},
			// Existing volumes name their Secrets for good, so none is pruned, or left to the garbage collector.
			part{
				Name:   stepSecrets,
				Needs:  []string{stepStorage},
				Render: renderSecrets,
				Owns:   []component.Kind{{Object: &corev1.Secret{}, Elsewhere: true, Retain: true, TakeOver: true}},
			},
			action{Name: stepDrivers, Run: requireDriverSet},
			part{
				Name:   stepClasses,
				Needs:  []string{stepSecrets, stepDrivers},
				Render: renderClasses,
				Owns: []component.Kind{
					{
						Object:     &storagev1.StorageClass{},
						Elsewhere:  true,
						TakeOverIf: isUpstreams,
						ReplaceOn:  []string{"parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"},
					},
					{Object: platform.SnapshotClass.New(), Elsewhere: true, TakeOverIf: isUpstreams, Optional: true},
				},
			},
			action{Name: "volumes", Needs: []string{stepClasses}, Run: awaitDrivers, Teardown: awaitVolumes},
		},
		References: []client.Object{&ocs.StorageClient{}, &storage.DriverSet{}, &corev1.Secret{}, &corev1.ConfigMap{}},
		Pollers:    []component.Poller{o.poller},
		SyncPeriod: time.Minute,
	}
}

func isUpstreams(class, claim client.Object) bool {
	return class.GetAnnotations()[ocs.ClaimAnnotation] == claim.GetName()
}
