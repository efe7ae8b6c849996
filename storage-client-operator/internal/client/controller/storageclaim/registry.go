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

	syncPeriod = time.Minute
)

// immutableClassFields are the fields of a StorageClass that can change only by replacing it.
var immutableClassFields = []string{"parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"}

// Options are the controller's settings.
type Options struct {
	// Namespace is the operator's. It holds the Secrets, the DriverSet and the drivers' config file.
	Namespace string
	// Remote calls the providers.
	Remote remote.Client
}

// operator holds what the steps need besides the state.
type operator struct {
	Options
	grantPoller  *poll.Poller[remote.Claim, remote.Grant]
	configParser csi.CachingParser
}

// Define returns the controller's definition.
func Define(options Options) component.Definition[*ocs.StorageClaim, State] {
	o := &operator{
		Options:     options,
		grantPoller: poll.New(remote.Timeout, options.Remote.Fetch),
	}

	return component.Definition[*ocs.StorageClaim, State]{
		Operator:   platform.Operator,
		Finalizer:  ocs.ClaimFinalizer,
		New:        func() *ocs.StorageClaim { return &ocs.StorageClaim{} },
		Observe:    o.observe,
		Registry:   o.registry(),
		Status:     status,
		Review:     review,
		References: []client.Object{&ocs.StorageClient{}, &storage.DriverSet{}, &corev1.Secret{}, &corev1.ConfigMap{}},
		Pollers:    []component.Poller{o.grantPoller},
		SyncPeriod: syncPeriod,
	}
}

// registry is what the operator does for a StorageClaim.
//
// A deletion waits twice until the claim has no volumes: before the classes are deleted, and again afterwards, when
// no new volume can be created.
func (o *operator) registry() component.Registry[State] {
	type (
		action = component.Action[State]
		part   = component.Component[State]
		kinds  = []component.Kind
	)

	return component.Registry[State]{
		// Binds the claim to a StorageClient, and waits until that is onboarded.
		action{Name: stepClient, Run: bindToClient},
		// Asks the provider for the storage, and gives it up when the claim is deleted.
		action{
			Name:     stepStorage,
			Needs:    []string{stepClient},
			Run:      o.fulfill,
			Teardown: o.releaseStorage,
			Plan:     planStorage,
		},
		// A volume names its Secrets for as long as it exists. So they are retained, and releaseStorage deletes them.
		part{
			Name:   stepSecrets,
			Needs:  []string{stepStorage},
			Owns:   kinds{{Object: &corev1.Secret{}, Elsewhere: true, Retain: true, TakeOver: true}},
			Render: renderSecrets,
		},
		action{Name: stepDrivers, Run: requireDriverSet},
		part{
			Name:  stepClasses,
			Needs: []string{stepSecrets, stepDrivers},
			Owns: kinds{
				{
					Object:     &storagev1.StorageClass{},
					Elsewhere:  true,
					TakeOverIf: isClassOfClaim,
					ReplaceOn:  immutableClassFields,
				},
				{Object: platform.SnapshotClass.New(), Elsewhere: true, TakeOverIf: isClassOfClaim, Optional: true},
			},
			Render: renderClasses,
		},
		// Waits until volumes can be created. In a deletion, it waits until they are gone.
		action{
			Name:     "volumes",
			Needs:    []string{stepClasses},
			Run:      awaitDriverReady,
			Teardown: awaitNoVolumes,
		},
	}
}
