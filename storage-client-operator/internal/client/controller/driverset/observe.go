package driverset

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/pods"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

// State is all that a pass knows about the DriverSet.
type State struct {
	set     *storage.DriverSet
	claims  []ocs.StorageClaim
	clients []ocs.StorageClient
	config  *corev1.ConfigMap
	kms     map[string]kmsSettings
	serves  map[foreignkind.Kind]bool
	// workloads are by the driver's kind.
	workloads map[string]workloads
	// usesFUSE is true if file volumes are, or may be, mounted through FUSE.
	usesFUSE bool
	// pullSecrets are the operator's own.
	pullSecrets pods.PullSecrets
}

// workloads are one driver's. Each is empty if it does not exist.
type workloads struct {
	provisioner appsv1.Deployment
	nodePlugin  appsv1.DaemonSet
}

func (o Options) observe(ctx context.Context, view *component.View, set *storage.DriverSet) (State, error) {
	s := State{
		set:         set,
		pullSecrets: o.PullSecrets,
		serves:      map[foreignkind.Kind]bool{},
		workloads:   map[string]workloads{},
	}

	steps := []func(context.Context, *component.View) error{
		s.observeClaims, s.observeConfigMaps, s.observeKinds, s.observeWorkloads, s.observeFUSE,
	}
	for _, step := range steps {
		if err := step(ctx, view); err != nil {
			return s, err
		}
	}

	return s, nil
}

func (s *State) observeClaims(ctx context.Context, view *component.View) error {
	var claims ocs.StorageClaimList
	if err := view.List(ctx, &claims); err != nil {
		return fmt.Errorf("listing the claims: %w", err)
	}

	var clients ocs.StorageClientList
	if err := view.List(ctx, &clients); err != nil {
		return fmt.Errorf("listing the clients: %w", err)
	}

	s.claims = claims.Items
	s.clients = clients.Items

	return nil
}

func (s *State) observeConfigMaps(ctx context.Context, view *component.View) error {
	s.config = &corev1.ConfigMap{}

	err := view.Reference(ctx, client.ObjectKey{Namespace: s.set.Namespace, Name: csi.ConfigMapName}, s.config)
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading ConfigMap %s: %w", csi.ConfigMapName, err)
	}

	s.kms, err = observeKMS(ctx, view, s.set.Namespace)

	return err
}

func (s *State) observeKinds(_ context.Context, view *component.View) error {
	for _, kind := range optionalKinds {
		served, err := view.Serves(kind.New())
		if err != nil {
			return err
		}

		s.serves[kind] = served
	}

	return nil
}

func (s *State) observeWorkloads(ctx context.Context, view *component.View) error {
	for _, d := range s.drivers() {
		var live workloads
		byName := map[string]client.Object{d.provisionerName(): &live.provisioner, d.nodePluginName(): &live.nodePlugin}

		for name, into := range byName {
			err := view.Get(ctx, client.ObjectKey{Namespace: s.set.Namespace, Name: name}, into)
			if client.IgnoreNotFound(err) != nil {
				return fmt.Errorf("reading %s: %w", name, err)
			}
		}

		s.workloads[d.kind] = live
	}

	return nil
}

// observeFUSE looks at the volumes only after the setting has gone back to the kernel, since a volume keeps
// the mounter that it was made with.
func (s *State) observeFUSE(ctx context.Context, view *component.View) error {
	s.usesFUSE = s.set.Spec.CephFS.Mounter == storage.FUSEMounter

	strategy := s.workloads[s.fileDriver().kind].nodePlugin.Spec.UpdateStrategy.Type
	if s.usesFUSE || strategy != appsv1.OnDeleteDaemonSetStrategyType {
		return nil
	}

	var err error
	s.usesFUSE, err = csi.AnyVolumeUses(ctx, view.Live(), string(storage.FUSEMounter))

	return err
}
