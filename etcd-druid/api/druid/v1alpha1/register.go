package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "druid.gardener.cloud", Version: "v1alpha1"}

// AddToScheme registers the kinds of this API.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Etcd{}, &EtcdList{}, &EtcdOpsTask{}, &EtcdOpsTaskList{})
	scheme.AddKnownTypes(GroupVersion, &EtcdCopyBackupsTask{}, &EtcdCopyBackupsTaskList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)

	return nil
}
