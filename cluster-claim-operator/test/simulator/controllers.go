package simulator

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// makeAllReady plays Cluster API and etcd-druid.
func makeAllReady(ctx context.Context, api client.Client) error {
	for _, kind := range []foreignkind.Kind{capi.Cluster, capi.ControlPlane, capi.MachineDeployment, hosted.Etcd} {
		objects, err := kind.List(ctx, api)
		if err != nil {
			return err
		}

		for _, object := range objects {
			if foreignkind.Number(&object, "status", "observedGeneration") == object.GetGeneration() {
				continue
			}

			if err := makeReady(ctx, api, &object); err != nil {
				return err
			}
		}
	}

	return nil
}

// makeReady writes one status that has the fields of all four kinds.
func makeReady(ctx context.Context, api client.Client, object *unstructured.Unstructured) error {
	if object.GetKind() == hosted.Etcd.Name {
		if err := issueEtcdCertificate(ctx, api, object.GetNamespace()); err != nil {
			return err
		}
	}

	generation := object.GetGeneration()
	replicas := foreignkind.Number(object, "spec", "replicas")

	status := foreignkind.Fields{
		"observedGeneration": generation,
		"version":            foreignkind.Text(object, "spec", "version"),
		"replicas":           replicas,
		"readyReplicas":      replicas,
		"availableReplicas":  replicas,
		"upToDateReplicas":   replicas,
		"conditions": []metav1.Condition{
			{Type: "Available", Status: metav1.ConditionTrue, ObservedGeneration: generation},
			{Type: "Ready", Status: metav1.ConditionTrue, ObservedGeneration: generation},
		},
	}

	patch := asjson.Text(foreignkind.Fields{"status": status})

	return client.IgnoreNotFound(api.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(patch))))
}

func issueEtcdCertificate(ctx context.Context, api client.Client, namespace string) error {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "etcd-client-tls"},
		Data:       map[string][]byte{"tls.crt": []byte("first")},
	}

	return client.IgnoreAlreadyExists(api.Create(ctx, secret))
}

// finishNamespaceDeletions plays the namespace controller, for the namespaces of hosted control planes.
func finishNamespaceDeletions(ctx context.Context, api client.Client) error {
	var namespaces corev1.NamespaceList
	if err := api.List(ctx, &namespaces, client.HasLabels{provider.IDLabel}); err != nil {
		return err
	}

	for _, namespace := range namespaces.Items {
		if namespace.DeletionTimestamp == nil {
			continue
		}

		if err := finishDeletion(ctx, api, &namespace); err != nil {
			return err
		}
	}

	return nil
}

func finishDeletion(ctx context.Context, api client.Client, namespace *corev1.Namespace) error {
	kinds := []client.Object{
		&corev1.Secret{}, &corev1.Service{}, &appsv1.Deployment{}, &networkingv1.NetworkPolicy{}, hosted.Etcd.New(),
	}

	for _, kind := range kinds {
		if err := api.DeleteAllOf(ctx, kind, client.InNamespace(namespace.Name)); err != nil {
			return err
		}
	}

	namespace.Spec.Finalizers = nil

	return api.SubResource("finalize").Update(ctx, namespace)
}
