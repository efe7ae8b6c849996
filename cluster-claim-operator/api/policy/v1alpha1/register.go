// Package v1alpha1 defines the claims.quartet.dev/v1alpha1 API. It says what may be claimed.
//
// +kubebuilder:object:generate=true
// +groupName=claims.quartet.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "claims.quartet.dev", Version: "v1alpha1"}

// AddToScheme registers the kinds of this API.
func AddToScheme(known *runtime.Scheme) error {
	known.AddKnownTypes(GroupVersion, &ClusterClaimPolicy{}, &ClusterClaimPolicyList{})
	metav1.AddToGroupVersion(known, GroupVersion)

	return nil
}

// ClusterClaimPolicyList is a list of ClusterClaimPolicies.
//
// +kubebuilder:object:root=true
type ClusterClaimPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ClusterClaimPolicy `json:"items"`
}
