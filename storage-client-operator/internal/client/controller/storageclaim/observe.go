package storageclaim

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/poll"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/driverset"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

const (
	// pollPeriod is the longest time between two calls to the provider for a claim that has its storage.
	pollPeriod = 30 * time.Second
	// pollPeriodWhileWaiting is the same for a claim that does not have it yet.
	pollPeriodWhileWaiting = 2 * time.Second
)

// State is all that a pass knows about one StorageClaim.
type State struct {
	claim *ocs.StorageClaim
	// namespace is the operator's.
	namespace string

	// clientName names the claim's client, or the one that it is about to be bound to. It is empty if there is none.
	clientName string
	// client is nil if that client does not exist.
	client   *ocs.StorageClient
	identity identity.Identity
	// grant is the provider's last answer. It is nil until the client is onboarded, during a deletion, and in the
	// render and plan commands.
	grant *remote.Grant

	csiConfig csi.Config
	// driverSet is nil until the DriverSet exists.
	driverSet       *storage.DriverSet
	servesSnapshots bool
	// kmsCheck is done unless the claim names a key management service that the driver does not know.
	kmsCheck outcome.Outcome
}

func (o *operator) observe(ctx context.Context, view *component.View, claim *ocs.StorageClaim) (State, error) {
	state := State{claim: claim, namespace: o.Namespace}

	if err := state.observeClient(ctx, view); err != nil {
		return State{}, err
	}

	if err := state.observeCSIConfig(ctx, view, &o.configParser); err != nil {
		return State{}, err
	}

	if err := state.observeDrivers(ctx, view); err != nil {
		return State{}, err
	}

	if err := state.observeGrant(view, o.grantPoller); err != nil {
		return State{}, err
	}

	return state, nil
}

func (s *State) observeClient(ctx context.Context, view *component.View) error {
	s.clientName = identity.ClientNameOf(s.claim)

	if s.clientName == "" {
		var clients ocs.StorageClientList
		if err := view.List(ctx, &clients); err != nil {
			return fmt.Errorf("listing the StorageClients: %w", err)
		}

		s.clientName = chooseClient(clients.Items)
	}

	if s.clientName == "" {
		return nil
	}

	storageClient := &ocs.StorageClient{}

	err := view.Reference(ctx, client.ObjectKey{Name: s.clientName}, storageClient)
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("reading StorageClient %s: %w", s.clientName, err)
	}

	s.client = storageClient
	s.identity, err = identity.Observe(ctx, view, s.namespace, s.clientName)

	return err
}

func (s *State) observeCSIConfig(ctx context.Context, view *component.View, parser *csi.CachingParser) error {
	key := client.ObjectKey{Namespace: s.namespace, Name: csi.ConfigMapName}

	configMap := &corev1.ConfigMap{}
	if err := view.Reference(ctx, key, configMap); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading ConfigMap %s: %w", key.Name, err)
	}

	s.csiConfig = parser.Parse(configMap.Data[csi.ConfigKey])

	location := s.claim.Status.Location
	awaitsEntry := location != nil && !s.csiConfig.Has(s.claim, *location, s.namespace)
	if awaitsEntry {
		return nil
	}

	// The file changes with every other claim. Only a claim that waits for its entry needs a pass then.
	return view.Mute(key, configMap)
}

func (s *State) observeDrivers(ctx context.Context, view *component.View) error {
	set := &storage.DriverSet{}

	err := view.Reference(ctx, client.ObjectKey{Namespace: s.namespace, Name: driverset.Name}, set)
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading DriverSet %s: %w", driverset.Name, err)
	}

	if err == nil {
		s.driverSet = set
	}

	// External drivers have their KMS settings elsewhere.
	if s.driverSet != nil && !s.driverSet.Spec.External {
		s.kmsCheck, err = driverset.CheckKMS(ctx, view, s.namespace, s.claim.Spec.EncryptionMethod)
		if err != nil {
			return err
		}
	}

	s.servesSnapshots, err = view.Serves(platform.SnapshotClass.New())

	return err
}

func (s *State) observeGrant(view *component.View, poller *poll.Poller[remote.Claim, remote.Grant]) error {
	if !s.identity.Acknowledged || s.claim.DeletionTimestamp != nil {
		return nil
	}

	period := pollPeriod
	if s.claim.Status.Location == nil {
		period = pollPeriodWhileWaiting
	}

	sample, err := component.Sample(view, poller, s.request(), period)
	if err != nil {
		return err
	}

	if sample != nil {
		s.grant = &sample.Result
	}

	return nil
}

// request returns the claim as the provider is asked for it. The client must exist.
func (s State) request() remote.Claim {
	return remote.Claim{
		Session:          s.identity.Session(s.client.Spec),
		Name:             s.claim.Name,
		Block:            s.claim.Spec.IsBlock(),
		Profile:          s.claim.Spec.StorageProfile,
		EncryptionMethod: s.claim.Spec.EncryptionMethod,
	}
}

// grantedLocation returns where the provider says that the claim's storage is. The grant must be done.
func (s State) grantedLocation() ocs.Location {
	return ocs.Location{
		Monitors:           s.grant.Monitors,
		RadosNamespace:     s.grant.RadosNamespace,
		SubvolumeGroup:     s.grant.SubvolumeGroup,
		KernelMountOptions: s.grant.KernelMountOptions,
		SecretName:         s.grant.Class.Parameters["csi.storage.k8s.io/provisioner-secret-name"],
		NodeSecretName:     s.grant.Class.Parameters["csi.storage.k8s.io/node-stage-secret-name"],
	}
}

func (s State) clusterID() string {
	return csi.ClusterID(s.claim.Name)
}
