package hosted

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// Etcd is the kind of etcd-druid that stores a control plane's data.
var Etcd = foreignkind.Kind{APIVersion: "druid.gardener.cloud/v1alpha1", Name: "Etcd"}

// Each program's name is also that of its Deployment, its container, its Secret and its client certificate.
const (
	apiServer         = "kube-apiserver"
	controllerManager = "kube-controller-manager"
	scheduler         = "kube-scheduler"
)

var programs = []string{apiServer, controllerManager, scheduler}

const (
	etcdName = "etcd"
	// etcdSecret is the client certificate that etcd-druid issues.
	etcdSecret = "etcd-client-tls"
	// storeSecret is the copy of the backup store's credentials.
	storeSecret = "etcd-store"
)

// The ports of the Service kube-apiserver.
const (
	apiPort    = 6443
	tunnelPort = 8132
)

// NamespaceFor returns the namespace of the control plane with that provider.ClusterID. It cannot be derived from
// a cluster's name alone, so nobody can create it in advance.
func NamespaceFor(clusterID string) string {
	return "hosted-" + clusterID
}

// key returns the key of an object in the control plane's namespace.
func (s State) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: s.ownNamespace, Name: name}
}
