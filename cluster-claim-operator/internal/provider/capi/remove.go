package capi

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	capiv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// OutlivesNamespace implements provider.Provider. The cluster's objects are in the namespace of its ClusterManager.
func (s State) OutlivesNamespace() bool {
	return false
}

// Remove implements provider.Provider. It deletes only the Cluster at first, so that Cluster API takes the machines
// down in its own order. Once that has gone, it deletes what is left.
func (s State) Remove(ctx context.Context, pass *component.Pass) (outcome.Outcome, error) {
	result, err := s.removeCluster(ctx, pass)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if result.Done() {
		result, err = s.removeLeftovers(ctx, pass)
		if err != nil {
			return outcome.Outcome{}, err
		}
	}

	// Without its credentials, for example, the provider cannot delete the machines.
	if !result.Done() && !s.blocker.Done() {
		result.Message += ". That may be because " + s.blocker.Message
	}

	return result, nil
}

func (s State) removeCluster(ctx context.Context, pass *component.Pass) (outcome.Outcome, error) {
	clusters, err := Cluster.List(ctx, pass.Live, s.ownObjects()...)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if len(clusters) == 0 {
		return outcome.Done(), nil
	}

	cluster := &clusters[0]
	deleting := foreignkind.Condition(cluster, capiv1.ClusterDeletingCondition)
	waiting := outcome.Waiting("ClusterDeleting", "waiting for Cluster %s to go: %s", s.Name, deleting.Message).
		Within(patienceWithMachines)

	if cluster.GetDeletionTimestamp() != nil {
		return waiting, nil
	}

	loadBalancers, err := s.removeLoadBalancers(ctx, pass)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if !loadBalancers.Done() {
		return loadBalancers, nil
	}

	if err := pass.Delete(ctx, cluster); err != nil {
		return outcome.Outcome{}, err
	}

	return waiting, nil
}

// removeLoadBalancers deletes the LoadBalancer Services inside the cluster, so that its cloud controller frees their
// load balancers. Those would otherwise keep the network from being deleted.
func (s State) removeLoadBalancers(ctx context.Context, pass *component.Pass) (outcome.Outcome, error) {
	workload, services, isReachable := s.listServices(ctx, pass.Live)

	// A cluster that does not answer cannot free anything, and must still be deletable.
	if !isReachable {
		return outcome.Done(), nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	result := outcome.Done()

	for _, service := range services {
		if service.Spec.Type != corev1.ServiceTypeLoadBalancer || service.Namespace == metav1.NamespaceSystem {
			continue
		}

		if err := workload.Delete(ctx, &service); client.IgnoreNotFound(err) != nil {
			return outcome.Outcome{}, err
		}

		result = outcome.Waiting("LoadBalancersRemain",
			"waiting for Service %s/%s to go in the cluster", service.Namespace, service.Name)
	}

	return result, nil
}

// listServices connects to the cluster, and returns the client with the cluster's Services.
func (s State) listServices(
	ctx context.Context, live client.Reader,
) (workload client.Client, services []corev1.Service, isReachable bool) {
	credentials, err := ReadCredentials(ctx, live, s.key())
	if err != nil {
		return nil, nil, false
	}

	workload, err = access.Connect(credentials.Admin)
	if err != nil {
		return nil, nil, false
	}

	var list corev1.ServiceList
	if err := workload.List(ctx, &list); err != nil {
		return nil, nil, false
	}

	return workload, list.Items, true
}

// removeLeftovers deletes one kind after another, each before those that it refers to.
func (s State) removeLeftovers(ctx context.Context, pass *component.Pass) (outcome.Outcome, error) {
	kinds := []foreignkind.Kind{
		HealthCheck,
		MachineDeployment,
		ControlPlane,
		s.infrastructureKind(),
		ResourceSet,
		s.machineTemplateKind(),
		JoinTemplate,
		{APIVersion: "v1", Name: "ConfigMap"},
		{APIVersion: "v1", Name: "Secret"},
	}

	for _, kind := range kinds {
		result, err := s.removeAll(ctx, pass, kind)
		if err != nil {
			return outcome.Outcome{}, err
		}

		if !result.Done() {
			return result, nil
		}
	}

	return outcome.Done(), nil
}

// removeAll is done unless a finalizer holds one of the objects.
func (s State) removeAll(ctx context.Context, pass *component.Pass, kind foreignkind.Kind) (outcome.Outcome, error) {
	leftovers, err := kind.List(ctx, pass.Live, s.ownObjects()...)
	if err != nil {
		return outcome.Outcome{}, err
	}

	result := outcome.Done()

	for _, leftover := range leftovers {
		if len(leftover.GetFinalizers()) > 0 {
			result = outcome.Waiting("ClusterDeleting", "waiting for each %s of the cluster to go", kind.Name)
		}

		if leftover.GetDeletionTimestamp() != nil {
			continue
		}

		if err := pass.Delete(ctx, &leftover); err != nil {
			return outcome.Outcome{}, err
		}
	}

	return result, nil
}
