package capi

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pki"
)

// Open reads the Secrets that Cluster API keeps beside a cluster.
func Open(ctx context.Context, live client.Reader, key client.ObjectKey) (door access.Door, err error) {
	kubeconfig := &corev1.Secret{}
	ca := &corev1.Secret{}
	if err = live.Get(ctx, client.ObjectKey{
		Namespace: key.Namespace,
		Name:      key.Name + "-kubeconfig",
	}, kubeconfig); err == nil {
		err = client.IgnoreNotFound(live.Get(ctx, client.ObjectKey{
			Namespace: key.Namespace,
			Name:      key.Name + "-ca",
		}, ca))
	}

	door.Signer = (pki.Pair{Cert: ca.Data[corev1.TLSCertKey], Key: ca.Data[corev1.TLSPrivateKeyKey]})
	if err == nil {
		door.Admin, err = access.FromKubeconfig(kubeconfig.Data["value"])
	}

	return door, err
}

// Remove deletes only the Cluster, whose parts Cluster API takes down in order, and afterwards what is left.
func (s State) Remove(ctx context.Context, pass *component.Pass) (outcome.Outcome, error) {
	clusters, err := Cluster.List(ctx, pass.Live, s.own()...)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if len(clusters) > 0 {
		waiting := outcome.Waiting("ClusterDeleting", "waiting for Cluster %s to go: %s", s.Name, foreignkind.Condition(&clusters[0], "Deleting").Message).
			Within(patienceWithMachines)
		if clusters[0].GetDeletionTimestamp() != nil {
			return waiting, nil
		}

		if result, err := s.removeLoadBalancers(ctx, pass); err != nil || !result.Done() {
			return result, err
		}

		return waiting, pass.Delete(ctx, &clusters[0])
	}

	infrastructureKind, templateKind := s.infrastructureKinds()
	for _, kind := range []foreignkind.Kind{HealthCheck, MachineDeployment, ControlPlane, infrastructureKind, ResourceSet, templateKind, JoinTemplate, {APIVersion: "v1", Name: "ConfigMap"}, {APIVersion: "v1", Name: "Secret"}} {
		left, err := kind.List(ctx, pass.Live, s.own()...)
		for i := range left {
			if left[i].GetDeletionTimestamp() == nil {
				err = errors.Join(err, pass.Delete(ctx, &left[i]))
			}
		}

		if err != nil || slices.ContainsFunc(left, func(object unstructured.Unstructured) bool { return len(object.GetFinalizers()) > 0 }) {
			return outcome.Waiting("ClusterDeleting", "waiting for each %s of the cluster to go", kind.Name), err
		}
	}

	return outcome.Done(), nil
}

// removeLoadBalancers has the cluster's own controller free them, which would otherwise hold its network. A
// cluster that does not answer cannot, and is not waited for.
func (s State) removeLoadBalancers(ctx context.Context, pass *component.Pass) (result outcome.Outcome, _ error) {
	var workload client.Client
	var services corev1.ServiceList

	door, err := Open(ctx, pass.Live, client.ObjectKey{Namespace: s.Namespace, Name: s.Name})
	if err == nil {
		workload, err = access.Connect(door.Admin)
	}

	if err != nil || workload.List(ctx, &services) != nil {
		return result, nil
	}

	err = pass.Confirm(ctx)
	for _, service := range services.Items {
		if err == nil && service.Spec.Type == corev1.ServiceTypeLoadBalancer && service.Namespace != metav1.NamespaceSystem {
			result = outcome.Waiting("LoadBalancersRemain",
				"waiting for Service %s/%s to go in the cluster", service.Namespace, service.Name)
			err = client.IgnoreNotFound(workload.Delete(ctx, &service))
		}
	}

	return result, err
}
