// Package v1alpha1 defines the cluster.tmax.io/v1alpha1 API. Its ClusterManager is compatible with HyperCloud's.
//
// +kubebuilder:object:generate=true
// +groupName=cluster.tmax.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "cluster.tmax.io", Version: "v1alpha1"}

// AddToScheme registers the kinds of this API.
func AddToScheme(known *runtime.Scheme) error {
	known.AddKnownTypes(GroupVersion, &ClusterManager{}, &ClusterManagerList{})
	metav1.AddToGroupVersion(known, GroupVersion)

	return nil
}

// ClusterManagerList is a list of ClusterManagers.
//
// +kubebuilder:object:root=true
type ClusterManagerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ClusterManager `json:"items"`
}
