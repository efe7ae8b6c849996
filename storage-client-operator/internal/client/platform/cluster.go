package platform

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// Cluster is what a provider is told about this cluster. Only OpenShift has a Name and a Version.
type Cluster struct {
	ID      string
	Name    string
	Version string
}

// ClusterKinds returns the kinds that Identify reads. A caller must list them in its Definition's References.
func ClusterKinds() []client.Object {
	return []client.Object{&corev1.Namespace{}, ClusterVersion.New(), DNS.New()}
}

// Identify returns this cluster's identity. On OpenShift that is the one which Red Hat's operator uses. Elsewhere,
// the ID is the UID of the namespace kube-system.
func Identify(ctx context.Context, view *component.View) (Cluster, error) {
	systemNamespace := &corev1.Namespace{}

	err := view.Reference(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, systemNamespace)
	if client.IgnoreNotFound(err) != nil {
		return Cluster{}, fmt.Errorf("reading namespace %s: %w", metav1.NamespaceSystem, err)
	}

	version, err := readOptional(ctx, view, ClusterVersion, "version")
	if err != nil {
		return Cluster{}, err
	}

	dns, err := readOptional(ctx, view, DNS, "cluster")
	if err != nil {
		return Cluster{}, err
	}

	cluster := Cluster{
		ID:      foreignkind.Text(version, "spec", "clusterID"),
		Name:    foreignkind.Text(dns, "spec", "baseDomain"),
		Version: foreignkind.Text(version, "status", "desired", "version"),
	}
	if cluster.ID == "" {
		cluster.ID = string(systemNamespace.UID)
	}

	return cluster, nil
}

// readOptional reads a cluster-scoped object. If it or its kind does not exist, the result is an empty object.
func readOptional(
	ctx context.Context, view *component.View, kind foreignkind.Kind, name string,
) (*unstructured.Unstructured, error) {
	object := kind.New()

	served, err := view.Serves(object)
	if err != nil {
		return nil, err
	}
	if !served {
		return object, nil
	}

	if err := view.Reference(ctx, client.ObjectKey{Name: name}, object); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading %s %s: %w", kind.Name, name, err)
	}

	return object, nil
}
