package clustermanager

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/shared/component"
)

const (
	stepGuard        = "guard"
	stepAccess       = "access"
	stepApproval     = "approval"
	stepData         = "data"
	stepStages       = "stages"
	stepClusterAPI   = "cluster-api"
	stepNamespace    = "namespace"
	stepKeys         = "keys"
	stepEtcd         = "etcd"
	stepControlPlane = "control-plane"
	stepCluster      = "cluster"
	stepAddOns       = "add-ons"
	stepWorkers      = "workers"
)

type controller struct {
	config config.Config
	key    seal.Key
	addOns *addons.Keeper
}

// Define describes the kind ClusterManager to the library. The key is empty for the commands render, plan and status.
func Define(
	settings config.Config, key seal.Key, clusters addons.Clusters,
) component.Definition[*clusterv1.ClusterManager, State] {
	c := controller{config: settings, key: key, addOns: addons.NewKeeper(clusters)}

	return component.Definition[*clusterv1.ClusterManager, State]{
		Operator:    config.Operator,
		Finalizer:   clusterv1.Finalizer,
		New:         func() *clusterv1.ClusterManager { return &clusterv1.ClusterManager{} },
		Observe:     c.observe,
		Registry:    c.registry(),
		Status:      status,
		Unsupported: unsupportedFields,
		Review:      review,
		Describe:    describe,
		References:  []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}, &corev1.Namespace{}},
		Pollers:     c.addOns.Pollers(),
		SyncPeriod:  time.Minute,
	}
}

// registry is what the operator does for a ClusterManager. A step of one provider does nothing for the other.
func (c controller) registry() component.Registry[State] {
	type (
		action = component.Action[State]
		part   = component.Component[State]
	)

	return component.Registry[State]{
		// Label the namespace, so that the webhook is asked before it is deleted.
		action{
			Name: stepGuard,
			Run:  guardNamespace,
		},
		// Revoke the owner's access on request. This needs no other step, so it works on a stalled cluster.
		action{
			Name: stepAccess,
			Run:  revokeAccess,
		},
		// The grant and the spec are valid, and the provider has its prerequisites.
		action{
			Name:     stepApproval,
			Run:      c.requireApproval,
			Teardown: recordApprovalOnClaim,
		},
		// Never replace a lost cluster with an empty one.
		action{
			Name:  stepData,
			Needs: []string{stepApproval},
			Run:   c.guardData,
		},
		// Record which version and settings each part runs next.
		action{
			Name:  stepStages,
			Needs: []string{stepData},
			Run:   recordStages,
			Plan:  planStages,
		},

		// A cluster on AWS or vSphere.
		part{
			Name:   stepClusterAPI,
			Needs:  []string{stepStages},
			Owns:   capi.Owned(),
			Render: renderClusterAPI,
		},

		// A hosted cluster.
		part{
			Name:   stepNamespace,
			Needs:  []string{stepStages},
			Owns:   hosted.NamespaceKinds(),
			Render: renderHostedNamespace,
		},
		action{
			Name:  stepKeys,
			Needs: []string{stepNamespace},
			Run:   maintainHostedKeys,
		},
		action{
			Name:  stepEtcd,
			Needs: []string{stepNamespace},
			Run:   awaitHostedEtcd,
		},
		part{
			Name:   stepControlPlane,
			Needs:  []string{stepKeys, stepEtcd},
			Owns:   hosted.ControlPlaneKinds(),
			Render: renderHostedControlPlane,
		},

		// Either kind of cluster.
		action{
			Name:     stepCluster,
			After:    []string{stepClusterAPI, stepControlPlane},
			Run:      awaitCluster,
			Teardown: c.removeCluster,
		},
		action{
			Name:  stepAddOns,
			After: []string{stepClusterAPI, stepControlPlane},
			Run:   c.maintainAddOns,
		},

		// The machines that have joined a hosted cluster can run pods.
		action{
			Name:  stepWorkers,
			Needs: []string{stepAddOns},
			Run:   awaitHostedWorkers,
		},
	}
}
