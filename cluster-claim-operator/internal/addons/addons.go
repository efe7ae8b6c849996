// Package addons keeps, inside a hosted cluster, all that a worker needs to join it and run pods: kubeadm's
// settings, kube-proxy, CoreDNS, the konnectivity agent, and the administrator's own manifests. A cluster of
// machines gets from it only those manifests that are secret.
//
// Render is pure. Client is the only part that calls the hosted cluster.
package addons

import (
	"fmt"
	"net"
	"net/netip"
	"path"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

// Label marks the objects that the operator maintains. An owner takes one over by removing it.
const Label = "claims.quartet.dev/add-on"

const clusterDomain = "cluster.local"

// Settings are all that the add-ons of one cluster depend on.
type Settings struct {
	// Version is that of Kubernetes.
	Version  string
	Networks config.Networks
	Images   config.Images
	// KubeProxyImage follows Version, so it is not among the administrator's Images.
	KubeProxyImage string

	// Host is where workers reach the control plane, on APIPort and TunnelPort.
	Host       string
	APIPort    int32
	TunnelPort int32
	// CA is the bundle that the API server's certificate is checked against.
	CA []byte

	Manifests []Manifest
	// ManifestsMissing is true if a ConfigMap or a Secret that should hold some does not exist.
	ManifestsMissing bool
	// ManifestsOnly leaves out the built-in add-ons, which kubeadm gives a cluster of machines.
	ManifestsOnly bool
	// Variables are for the manifests, beside the networks and the API server's address.
	Variables map[string]string
}

func (s Settings) endpoint() string {
	return net.JoinHostPort(s.Host, strconv.Itoa(int(s.APIPort)))
}

// ID names an object in a hosted cluster.
type ID struct {
	Group     string
	Kind      string
	Namespace string
	Name      string
}

// IDOf returns the ID of a rendered object.
func IDOf(object *unstructured.Unstructured) ID {
	kind := object.GroupVersionKind()

	return ID{Group: kind.Group, Kind: kind.Kind, Namespace: object.GetNamespace(), Name: object.GetName()}
}

func (id ID) String() string {
	return id.Kind + " " + path.Join(id.Namespace, id.Name)
}

// Render returns the objects in the order in which to apply them. The addresses are those of Settings.Host.
//
// If one of the administrator's manifests cannot be read, it returns the built-in objects with that error,
// so that a new cluster still gets those.
func Render(s Settings, addresses []netip.Addr) ([]*unstructured.Unstructured, error) {
	objects, err := renderBuiltIn(s, addresses)
	if err != nil {
		return nil, err
	}

	given, manifestErr := renderManifests(s)
	for _, object := range given {
		// Two versions of one object would overwrite each other for ever, so the later one wins.
		objects = slices.DeleteFunc(objects, func(earlier *unstructured.Unstructured) bool {
			return IDOf(earlier) == IDOf(object)
		})
		objects = append(objects, object)
	}

	for _, object := range objects {
		object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{Label: "true"}))
	}

	return objects, manifestErr
}

func renderBuiltIn(s Settings, addresses []netip.Addr) ([]*unstructured.Unstructured, error) {
	if s.ManifestsOnly {
		return nil, nil
	}

	configurations := slices.Concat(
		bootstrap(s),
		apiEndpoints(s, addresses),
		kubeProxy(s),
		coreDNS(s),
		konnectivity(s),
	)

	var objects []*unstructured.Unstructured
	for _, configuration := range configurations {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(configuration)
		if err != nil {
			return nil, fmt.Errorf("converting a %T: %w", configuration, err)
		}

		objects = append(objects, &unstructured.Unstructured{Object: content})
	}

	return objects, nil
}
