// Package common holds the API fields that several of the operator's kinds have. It has only types, and the comments
// on them become the descriptions in the CRDs.
//
// +kubebuilder:object:generate=true
package common
