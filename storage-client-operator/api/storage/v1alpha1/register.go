// Package v1alpha1 defines the storage.quartet.dev/v1alpha1 API: DriverSet, for the CSI drivers of a client cluster,
// and StorageConsumer and StorageShare, in which storage-provider keeps its records.
//
// +kubebuilder:object:generate=true
// +groupName=storage.quartet.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "storage.quartet.dev", Version: "v1alpha1"}

// Finalizer holds a resource of any of these kinds until its teardown is complete.
const Finalizer = "storage.quartet.dev/teardown"

// AddToScheme registers the kinds of this API.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&DriverSet{}, &DriverSetList{},
		&StorageConsumer{}, &StorageConsumerList{},
		&StorageShare{}, &StorageShareList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)

	return nil
}

// DriverSetList is a list of DriverSets.
//
// +kubebuilder:object:root=true
type DriverSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []DriverSet `json:"items"`
}

// StorageConsumerList is a list of StorageConsumers.
//
// +kubebuilder:object:root=true
type StorageConsumerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []StorageConsumer `json:"items"`
}

// StorageShareList is a list of StorageShares.
//
// +kubebuilder:object:root=true
type StorageShareList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []StorageShare `json:"items"`
}
