// Package driverset runs what a client cluster needs for all its claims: ceph-csi, its config, and the alerts.
package driverset

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

const (
	// Name is that of the DriverSet, and of the ConfigMap that it is written from.
	Name = "ocs-client-operator-config"
	// faultAnnotation is why the DriverSet does not follow the ConfigMap.
	faultAnnotation = "storage.quartet.dev/configuration-fault"

	stepSettings = "settings"
	stepSecurity = "security"
	stepVolumes  = "volumes"
)

var optionalKinds = []foreignkind.Kind{platform.SnapshotContent, platform.AddonsNode, platform.Subscription, platform.PrometheusRule, platform.SCC, platform.ConsolePlugin}

// immutableInCSIDriver has the names by which API servers refuse a change. podInfoOnMount can change from 1.29 on.
var immutableInCSIDriver = []string{"spec.attachRequired", "spec.attachedRequired", "spec.podInfoOnMount"}

// Options are the operator's own.
type Options struct {
	Namespace   string
	PullSecrets pods.PullSecrets
}

// Define describes DriverSet to the library. Only the one in the operator's namespace is acted on.
func Define(options Options) component.Definition[*storage.DriverSet, State] {
	type (
		action = component.Action[State]
		part   = component.Component[State]
		kinds  = []component.Kind
	)

	toSet := func(client.Object) client.ObjectKey {
		return client.ObjectKey{Namespace: options.Namespace, Name: Name}
	}
	valid := []string{stepSettings}

	return component.Definition[*storage.DriverSet, State]{
		Operator:  platform.Operator,
		Finalizer: storage.Finalizer,
		New:       func() *storage.DriverSet { return &storage.DriverSet{} },
		Observe:   options.observe,
		Status:    status,
		Registry: component.Registry[State]{
			action{Name: "csi-config", Run: writeConfig},
			action{Name: stepSettings, Run: requireSettings},
			part{
				Name:   stepSecurity,
				Needs:  valid,
				Render: renderSCC,
				Owns:   kinds{{Object: platform.SCC.New(), Optional: true, Elsewhere: true, TakeOverIf: isUpstreams}},
			},
			action{Name: stepVolumes, Run: keepDriversInUse},
			part{
				Name:   "drivers",
				Needs:  []string{stepSecurity},
				HeldBy: stepVolumes,
				Render: renderDrivers,
				Ready:  allRunning,
				Owns: kinds{
					{
						Object:     &storagev1.CSIDriver{},
						Elsewhere:  true,
						TakeOverIf: isUpstreams,
						ReplaceOn:  immutableInCSIDriver,
					},
					{Object: &appsv1.Deployment{}, TakeOverIf: isUpstreams},
					{Object: &appsv1.DaemonSet{}, TakeOverIf: isUpstreams},
				},
			},
			action{Name: "secret-access", Needs: valid, Run: grantSecrets},
			part{
				Name:   "alerts",
				Needs:  valid,
				Render: renderAlerts,
				Owns:   kinds{{Object: platform.PrometheusRule.New(), Optional: true, TakeOverIf: isUpstreams}},
			},
			part{
				Name:   "console",
				Needs:  valid,
				Render: renderConsole,
				Ready:  allRunning,
				Owns: kinds{
					{Object: &corev1.ConfigMap{}},
					{Object: &corev1.Service{}, TakeOverIf: isUpstreams},
					{Object: &appsv1.Deployment{}},
					{Object: platform.ConsolePlugin.New(), Optional: true, Elsewhere: true, TakeOverIf: isUpstreams},
				},
			},
			action{Name: "subscriptions", Run: followChannel},
			action{
				Name:     "claims",
				Run:      func(context.Context, *component.Pass, State) (outcome.Outcome, error) { return outcome.Done(), nil },
				Teardown: awaitClaims,
			},
		},
		References: []client.Object{&corev1.ConfigMap{}, platform.SnapshotContent.New(), platform.AddonsNode.New(), platform.Subscription.New()},
		Watches: []component.Watch{
			{Object: &ocs.StorageClaim{}, Resource: toSet},
			{Object: &ocs.StorageClient{}, Resource: toSet},
		},
		SyncPeriod: time.Minute,
		Rest:       time.Second,
	}
}

// isUpstreams knows Red Hat's objects by their owner. Its cluster-scoped ones have none, and a name that is its alone.
func isUpstreams(existing, _ client.Object) bool {
	owners := existing.GetOwnerReferences()
	if existing.GetNamespace() == "" {
		return len(owners) == 0 && existing.GetLabels()["app.kubernetes.io/managed-by"] == ""
	}

	return slices.ContainsFunc(owners, func(owner metav1.OwnerReference) bool { return owner.Name == Name || owner.Name == consoleName })
}

func requireSettings(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if fault := s.set.Annotations[faultAnnotation]; fault != "" {
		return outcome.Blocked("InvalidConfiguration",
			"ConfigMap %s is not followed, and the drivers stay as they are: %s", Name, fault), nil
	}

	return outcome.Done(), nil
}

// keepDriversInUse holds a driver that has been switched off, since its volumes could not even be unmounted.
func keepDriversInUse(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	for _, d := range s.drivers() {
		if !d.disabled || s.set.Spec.External {
			continue
		}

		users, err := csi.UsersOf(ctx, pass.Live, d.name)
		if err != nil {
			return outcome.Outcome{}, err
		}

		if len(users) > 0 {
			const remedy = "%s.disabled: the driver stays for as long as these need it: %s. Delete them, or unset it"
			return outcome.Blocked("DriverInUse", remedy, d.kind, csi.JoinNames(users)).After(10 * time.Second), nil
		}
	}

	return outcome.Done(), nil
}

func awaitClaims(ctx context.Context, pass *component.Pass, _ State) (outcome.Outcome, error) {
	var claims ocs.StorageClaimList
	users, err := csi.Users(ctx, pass.Live)
	err = errors.Join(err, pass.Live.List(ctx, &claims))

	names := slices.Concat(slices.Collect(maps.Values(users))...)
	for _, claim := range claims.Items {
		names = append(names, "StorageClaim "+claim.Name)
	}

	if len(names) > 0 {
		return outcome.Blocked("DriversInUse",
			"the drivers stay for as long as these need them: %s. Delete them first", csi.JoinNames(names)), nil
	}

	return outcome.Done(), err
}
