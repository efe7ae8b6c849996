// Package clustermanager is the kind ClusterManager: an approved cluster, on whichever provider.
package clustermanager

import (
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	networkingv1 "k8s.io/api/networking/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	stepGuard    = "guard"
	stepAccess   = "access"
	stepApproval = "approval"
	stepData     = "data"
	stepStages   = "stages"
	stepMachines = "cluster-api"
	stepHome     = "namespace"
	stepKeys     = "keys"
	stepEtcd     = "etcd"
	stepPods     = "control-plane"
	stepCluster  = "cluster"
	stepAddOns   = "add-ons"
	stepWorkers  = "workers"
)

type operator struct {
	config.Config
	key    *seal.Key
	addOns *addons.Keeper
}

// Define describes the kind to the library. The key is set before any pass.
func Define(
	settings config.Config, key *seal.Key, clusters addons.Clusters,
) component.Definition[*clusterv1.ClusterManager, State] {
	type (
		action = component.Action[State]
		part   = component.Component[State]
	)

	o := operator{Config: settings, key: key, addOns: addons.NewKeeper(clusters)}
	staged := []string{stepStages}

	return component.Definition[*clusterv1.ClusterManager, State]{
		Operator:  config.Operator,
		Finalizer: clusterv1.Finalizer,
		New:       func() *clusterv1.ClusterManager { return &clusterv1.ClusterManager{} },
		Observe:   o.observe,
		Status:    status,
		Review:    review,
		Describe:  describe,
		Registry: component.Registry[State]{
			action{Name: stepGuard, Run: guardNamespace},
			action{Name: stepAccess, Run: revokeAccess},

			action{Name: stepApproval, Run: o.requireApproval, Teardown: markClaim},
			action{Name: stepData, Needs: []string{stepApproval}, Run: o.guardData},
			action{Name: stepStages, Needs: []string{stepData}, Run: advance, Plan: plan},
			part{Name: stepMachines, Needs: staged, Owns: capi.Owned(), Render: rendering(machines, capi.State.Render)},

			part{
				Name:   stepHome,
				Needs:  staged,
				Render: rendering(pods, hosted.State.RenderHome),
				Owns:   hosted.Owned(&corev1.Namespace{}, &corev1.Service{}, &networkingv1.NetworkPolicy{}, &corev1.Secret{}, hosted.Etcd.New()),
			},
			action{Name: stepKeys, Needs: []string{stepHome}, Run: whenHosted(hosted.KeepKeys)},
			action{Name: stepEtcd, Needs: []string{stepHome}, Run: awaitHosted(hosted.State.AwaitEtcd)},
			part{
				Name:   stepPods,
				Needs:  []string{stepKeys, stepEtcd},
				Owns:   hosted.Owned(&corev1.Secret{}, &appsv1.Deployment{}),
				Render: rendering(pods, hosted.State.RenderControlPlane),
			},

			action{Name: stepCluster, After: []string{stepMachines, stepPods}, Run: awaitCluster, Teardown: o.remove},

			action{Name: stepAddOns, After: []string{stepMachines, stepPods}, Run: o.keepAddOns},
			action{Name: stepWorkers, Needs: []string{stepAddOns}, Run: awaitHosted(hosted.State.AwaitWorkers)},
		},
		References: []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}, &corev1.Namespace{}},
		Pollers:    o.addOns.Pollers(),
		SyncPeriod: time.Minute,
	}
}

func machines(s State) *capi.State { return s.capi }
func pods(s State) *hosted.State   { return s.hosted }

func rendering[P any](
	provider func(State) *P, render func(P) []runtime.ApplyConfiguration,
) func(State) ([]runtime.ApplyConfiguration, error) {
	return func(s State) ([]runtime.ApplyConfiguration, error) {
		if own := provider(s); own != nil {
			return render(*own), nil
		}

		return nil, nil
	}
}

// step is the Run of an action on the state S.
type step[S any] = func(context.Context, *component.Pass, S) (outcome.Outcome, error)

func whenHosted(run step[hosted.State]) step[State] {
	return func(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
		if s.hosted == nil {
			return outcome.Done(), nil
		}

		return run(ctx, pass, *s.hosted)
	}
}

func awaitHosted(judge func(hosted.State) outcome.Outcome) step[State] {
	return whenHosted(func(_ context.Context, _ *component.Pass, s hosted.State) (outcome.Outcome, error) {
		return judge(s), nil
	})
}
