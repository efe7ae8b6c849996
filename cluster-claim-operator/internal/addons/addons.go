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
	// Version is the Kubernetes version that workers run.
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
	// ManifestsMissing is true if a ConfigMap or a Secret that the administrator has named does not exist.
	ManifestsMissing bool
	// ManifestsOnly leaves out the built-in add-ons. A Cluster API cluster gets those from kubeadm.
	ManifestsOnly bool
	// Variables can be used in the manifests, besides those for the networks and the API server's address.
	Variables map[string]string
}

func (s Settings) endpoint() string {
	return net.JoinHostPort(s.Host, strconv.Itoa(int(s.APIPort)))
}

// ID names an object in a claimed cluster.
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
func Render(settings Settings, addresses []netip.Addr) ([]*unstructured.Unstructured, error) {
	objects, err := renderBuiltIn(settings, addresses)
	if err != nil {
		return nil, err
	}

	given, manifestErr := renderManifests(settings)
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

func renderBuiltIn(settings Settings, addresses []netip.Addr) ([]*unstructured.Unstructured, error) {
	if settings.ManifestsOnly {
		return nil, nil
	}

	configurations := slices.Concat(
		bootstrap(settings),
		apiEndpoints(settings, addresses),
		kubeProxy(settings),
		coreDNS(settings),
		konnectivity(settings),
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
