// Package v1 defines the disaggregated.cluster.doris.com/v1 API.
//
// It accepts the manifests written for Apache's Doris operator. The package has only types, and their validation
// rules. The comments on them become the descriptions in the CRD, which cuts each at 130 characters.
//
// +kubebuilder:object:generate=true
// +groupName=disaggregated.cluster.doris.com
package v1
