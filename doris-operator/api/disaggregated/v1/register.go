package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "disaggregated.cluster.doris.com", Version: "v1"}

// AddToScheme registers the kind of this API.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &DorisDisaggregatedCluster{}, &DorisDisaggregatedClusterList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)

	return nil
}

// DorisDisaggregatedClusterList is a list of DorisDisaggregatedClusters.
//
// +kubebuilder:object:root=true
type DorisDisaggregatedClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []DorisDisaggregatedCluster `json:"items"`
}
