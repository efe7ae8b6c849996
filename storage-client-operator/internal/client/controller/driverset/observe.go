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
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

// optionalKinds are the kinds whose presence changes what is rendered.
var optionalKinds = []foreignkind.Kind{
	platform.SnapshotContent,
	platform.AddonsNode,
	platform.Subscription,
	platform.PrometheusRule,
	platform.SCC,
	platform.ConsolePlugin,
}

// State is all that a pass knows about the DriverSet.
type State struct {
	set     *storage.DriverSet
	claims  []ocs.StorageClaim
	clients []ocs.StorageClient

	// csiConfig is the ConfigMap with the drivers' config file. It is empty if it does not exist.
	csiConfig *corev1.ConfigMap
	// kms has the settings of each key management service, by its ID.
	kms map[string]kmsSettings
	// serves says which of the optionalKinds the cluster has.
	serves map[foreignkind.Kind]bool
	// workloads are by the driver's type.
	workloads map[string]workloads
	// usesFUSE is true if file volumes are mounted through FUSE, or may be.
	usesFUSE bool
	// pullSecrets are the operator's own.
	pullSecrets pods.PullSecrets
}

// workloads are those of one driver. Each is empty if it does not exist.
type workloads struct {
	provisioner appsv1.Deployment
	nodePlugin  appsv1.DaemonSet
}

func (o Options) observe(ctx context.Context, view *component.View, set *storage.DriverSet) (State, error) {
	var claims ocs.StorageClaimList
	if err := view.List(ctx, &claims); err != nil {
		return State{}, fmt.Errorf("listing the claims: %w", err)
	}

	var clients ocs.StorageClientList
	if err := view.List(ctx, &clients); err != nil {
		return State{}, fmt.Errorf("listing the clients: %w", err)
	}

	csiConfig, err := observeConfigMap(ctx, view, set.Namespace, csi.ConfigMapName)
	if err != nil {
		return State{}, err
	}

	state := State{
		set:         set,
		claims:      claims.Items,
		clients:     clients.Items,
		csiConfig:   csiConfig,
		pullSecrets: o.PullSecrets,
	}

	state.kms, err = observeKMS(ctx, view, set.Namespace)
	if err != nil {
		return State{}, err
	}

	state.serves, err = observeKinds(view)
	if err != nil {
		return State{}, err
	}

	state.workloads, err = observeWorkloads(ctx, view, state)
	if err != nil {
		return State{}, err
	}

	state.usesFUSE, err = observeFUSE(ctx, view, state)
	if err != nil {
		return State{}, err
	}

	return state, nil
}

// observeConfigMap returns an empty ConfigMap if there is none.
func observeConfigMap(ctx context.Context, view *component.View, namespace, name string) (*corev1.ConfigMap, error) {
	configMap := &corev1.ConfigMap{}

	err := view.Reference(ctx, client.ObjectKey{Namespace: namespace, Name: name}, configMap)
	if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading ConfigMap %s: %w", name, err)
	}

	return configMap, nil
}

func observeKinds(view *component.View) (map[foreignkind.Kind]bool, error) {
	serves := map[foreignkind.Kind]bool{}
	for _, kind := range optionalKinds {
		served, err := view.Serves(kind.New())
		if err != nil {
			return nil, err
		}

		serves[kind] = served
	}

	return serves, nil
}

func observeWorkloads(ctx context.Context, view *component.View, state State) (map[string]workloads, error) {
	read := func(name string, into client.Object) error {
		err := view.Get(ctx, client.ObjectKey{Namespace: state.set.Namespace, Name: name}, into)
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("reading %s: %w", name, err)
		}

		return nil
	}

	byDriver := map[string]workloads{}
	for _, driver := range state.drivers() {
		var live workloads

		if err := read(driver.provisionerName(), &live.provisioner); err != nil {
			return nil, err
		}

		if err := read(driver.nodePluginName(), &live.nodePlugin); err != nil {
			return nil, err
		}

		byDriver[driver.driverType] = live
	}

	return byDriver, nil
}

// observeFUSE reports whether any file volume may be mounted through FUSE.
func observeFUSE(ctx context.Context, view *component.View, state State) (bool, error) {
	if state.set.Spec.CephFS.Mounter == storage.FUSEMounter {
		return true, nil
	}

	// A volume keeps the mounter that it was created with. So the volumes are listed if the setting was fuse before,
	// which the node plugin's update strategy shows.
	strategy := state.fileDriver().live().nodePlugin.Spec.UpdateStrategy.Type
	if strategy != appsv1.OnDeleteDaemonSetStrategyType {
		return false, nil
	}

	volumes, err := csi.ListVolumes(ctx, view.Live())
	if err != nil {
		return false, err
	}

	return len(volumes.WithMounter(string(storage.FUSEMounter))) > 0, nil
}
