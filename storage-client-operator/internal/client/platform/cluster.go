package platform

import (
	"cmp"
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// Cluster is how a provider knows this cluster.
type Cluster struct{ ID, Name, Version string }

// ClusterKinds are those that Identify refers to.
func ClusterKinds() []client.Object {
	return []client.Object{&corev1.Namespace{}, ClusterVersion.New(), DNS.New()}
}

// Identify takes OpenShift's identity where there is one, as Red Hat's operator does, and elsewhere the UID of kube-system.
func Identify(ctx context.Context, view *component.View) (Cluster, error) {
	system := &corev1.Namespace{}
	version := ClusterVersion.New()
	dns := DNS.New()
	err := client.IgnoreNotFound(view.Reference(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, system))
	for name, object := range map[string]*unstructured.Unstructured{"version": version, "cluster": dns} {
		served, failure := view.Serves(object)
		if served {
			failure = client.IgnoreNotFound(view.Reference(ctx, client.ObjectKey{Name: name}, object))
		}

		err = errors.Join(err, failure)
	}

	return Cluster{
		ID:      cmp.Or(foreignkind.Text(version, "spec", "clusterID"), string(system.UID)),
		Name:    foreignkind.Text(dns, "spec", "baseDomain"),
		Version: foreignkind.Text(version, "status", "desired", "version"),
	}, err
}
