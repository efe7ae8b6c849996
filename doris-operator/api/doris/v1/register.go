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

// DorisClusterList is a list of DorisClusters.
//
// +kubebuilder:object:root=true
type DorisClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []DorisCluster `json:"items"`
}
