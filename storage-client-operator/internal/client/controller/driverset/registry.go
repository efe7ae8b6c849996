package driverset

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

// Name is the name of the DriverSet, and of the ConfigMap from which it is written.
const Name = "ocs-client-operator-config"

const (
	stepSettings = "settings"
	stepSecurity = "security"
	stepVolumes  = "volumes"

	syncPeriod = time.Minute
	// minPassInterval lets one pass take in the changes of many claims.
	minPassInterval = time.Second
)

// immutableCSIDriverFields are the fields that an API server names when it refuses a change to a CSIDriver. It may
// spell the first one in either way. podInfoOnMount is immutable only before Kubernetes 1.29.
var immutableCSIDriverFields = []string{"spec.attachRequired", "spec.attachedRequired", "spec.podInfoOnMount"}

// Options come from the operator's flags.
type Options struct {
	// Namespace is the operator's, and holds the DriverSet.
	Namespace string
	// PullSecrets are the operator's own image pull secrets.
	PullSecrets pods.PullSecrets
}

// Define returns the controller's definition. The operator acts only on the DriverSet in its own namespace.
func Define(options Options) component.Definition[*storage.DriverSet, State] {
	theDriverSet := func(client.Object) client.ObjectKey {
		return client.ObjectKey{Namespace: options.Namespace, Name: Name}
	}

	return component.Definition[*storage.DriverSet, State]{
		Operator:  platform.Operator,
		Finalizer: storage.Finalizer,
		New:       func() *storage.DriverSet { return &storage.DriverSet{} },
		Observe:   options.observe,
		Registry:  registry(),
		Status:    status,
		References: []client.Object{
			&corev1.ConfigMap{},
			platform.SnapshotContent.New(),
			platform.AddonsNode.New(),
			platform.Subscription.New(),
		},
		Watches: []component.Watch{
			{Object: &ocs.StorageClaim{}, Resource: theDriverSet},
			{Object: &ocs.StorageClient{}, Resource: theDriverSet},
		},
		SyncPeriod: syncPeriod,
		Rest:       minPassInterval,
	}
}

// registry is what the operator does for the DriverSet.
func registry() component.Registry[State] {
	type (
		action = component.Action[State]
		part   = component.Component[State]
		kinds  = []component.Kind
	)

	validSettings := []string{stepSettings}

	return component.Registry[State]{
		// Gives each claim its entry in the drivers' config file. Volumes need that even while the settings are wrong.
		action{Name: "csi-config", Run: updateCSIConfig},
		// Reports a mistake in the ConfigMap.
		action{Name: stepSettings, Run: requireValidSettings},
		// Lets the drivers' pods run on OpenShift.
		part{
			Name:   stepSecurity,
			Needs:  validSettings,
			Owns:   kinds{{Object: platform.SCC.New(), Optional: true, Elsewhere: true, TakeOverIf: isFromRedHat}},
			Render: renderSCC,
		},
		// Keeps a disabled driver for as long as it has volumes.
		action{Name: stepVolumes, Run: requireDisabledDriversUnused},
		part{
			Name:   "drivers",
			Needs:  []string{stepSecurity},
			HeldBy: stepVolumes,
			Owns: kinds{
				{
					Object:     &storagev1.CSIDriver{},
					Elsewhere:  true,
					TakeOverIf: isFromRedHat,
					ReplaceOn:  immutableCSIDriverFields,
				},
				{Object: &appsv1.Deployment{}, TakeOverIf: isFromRedHat},
				{Object: &appsv1.DaemonSet{}, TakeOverIf: isFromRedHat},
			},
			Render: renderDrivers,
			Ready:  podsReady,
		},
		// Lets the RBD node plugin read the few Secrets that it needs.
		action{Name: "secret-access", Needs: validSettings, Run: grantSecretAccess},
		part{
			Name:   "alerts",
			Needs:  validSettings,
			Owns:   kinds{{Object: platform.PrometheusRule.New(), Optional: true, TakeOverIf: isFromRedHat}},
			Render: renderAlerts,
		},
		part{
			Name:  "console",
			Needs: validSettings,
			Owns: kinds{
				{Object: &corev1.ConfigMap{}},
				{Object: &corev1.Service{}, TakeOverIf: isFromRedHat},
				{Object: &appsv1.Deployment{}},
				{Object: platform.ConsolePlugin.New(), Optional: true, Elsewhere: true, TakeOverIf: isFromRedHat},
			},
			Render: renderConsole,
			Ready:  podsReady,
		},
		// Moves OLM's Subscriptions to the channel that the providers ask for.
		action{Name: "subscriptions", Run: followChannel},
		// Teardown runs from the last step to the first, so this step keeps the drivers while they are in use.
		action{Name: "claims", Run: doNothing, Teardown: awaitNoClaimsOrVolumes},
	}
}
