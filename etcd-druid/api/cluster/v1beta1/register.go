package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "cluster.etcd.io", Version: "v1beta1"}

// Finalizer keeps a resource until its children are deleted.
const Finalizer = "cluster.etcd.io/etcd-druid"

// AddToScheme registers the kinds of this API.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &EtcdCluster{}, &EtcdClusterList{}, &EtcdBackup{}, &EtcdBackupList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)

	return nil
}
