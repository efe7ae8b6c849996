// Package v1alpha1 defines the claim.tmax.io/v1alpha1 API. It accepts the claims written for HyperCloud.
//
// +kubebuilder:object:generate=true
// +groupName=claim.tmax.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "claim.tmax.io", Version: "v1alpha1"}

// AddToScheme registers the kinds of this API.
func AddToScheme(known *runtime.Scheme) error {
	known.AddKnownTypes(GroupVersion, &ClusterClaim{}, &ClusterClaimList{})
	known.AddKnownTypes(GroupVersion, &ClusterUpdateClaim{}, &ClusterUpdateClaimList{})
	metav1.AddToGroupVersion(known, GroupVersion)

	return nil
}

// ClusterClaimList is a list of ClusterClaims.
//
// +kubebuilder:object:root=true
type ClusterClaimList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ClusterClaim `json:"items"`
}

// ClusterUpdateClaimList is a list of ClusterUpdateClaims.
//
// +kubebuilder:object:root=true
type ClusterUpdateClaimList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ClusterUpdateClaim `json:"items"`
}
