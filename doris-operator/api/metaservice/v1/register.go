package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "disaggregated.metaservice.doris.com", Version: "v1"}

// AddToScheme registers the kind of this API.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &DorisDisaggregatedMetaService{}, &DorisDisaggregatedMetaServiceList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)

	return nil
}

// DorisDisaggregatedMetaServiceList is a list of DorisDisaggregatedMetaServices.
//
// +kubebuilder:object:root=true
type DorisDisaggregatedMetaServiceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []DorisDisaggregatedMetaService `json:"items"`
}
