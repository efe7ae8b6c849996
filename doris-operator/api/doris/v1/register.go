// Package v1 defines the doris.selectdb.com/v1 API. It accepts the manifests written for apache/doris-operator.
//
// +kubebuilder:object:generate=true
// +groupName=doris.selectdb.com
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "doris.selectdb.com", Version: "v1"}

// AddToScheme registers the kind of this API.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &DorisCluster{}, &DorisClusterList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)

	return nil
}

// DorisClusterList is a list of them.
//
// +kubebuilder:object:root=true
type DorisClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []DorisCluster `json:"items"`
}
