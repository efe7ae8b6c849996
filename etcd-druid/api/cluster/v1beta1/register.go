// Package v1beta1 defines the cluster.etcd.io/v1beta1 API. It accepts the manifests written for
// xiaoxin1992/etcd-operator. Without their templates, its kinds are the short way to an Etcd and its snapshots.
//
// +kubebuilder:object:generate=true
// +groupName=cluster.etcd.io
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "cluster.etcd.io", Version: "v1beta1"}

// Finalizer holds a resource until its children are gone.
const Finalizer = "cluster.etcd.io/etcd-druid"

// AddToScheme registers the kinds of this API.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &EtcdCluster{}, &EtcdClusterList{}, &EtcdBackup{}, &EtcdBackupList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)

	return nil
}
