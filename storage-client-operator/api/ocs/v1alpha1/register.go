// Package v1alpha1 defines the ocs.openshift.io/v1alpha1 API. It accepts the manifests written for Red Hat's
// ocs-client-operator 4.16 to 4.18.
//
// +kubebuilder:object:generate=true
// +groupName=ocs.openshift.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "ocs.openshift.io", Version: "v1alpha1"}

// The finalizers are the same as those of Red Hat's operator, so that either can delete what the other has managed.
const (
	ClientFinalizer = "storageclient.ocs.openshift.io"
	ClaimFinalizer  = "storageclaim.ocs.openshift.io"
)

// The annotations of a StorageClient.
const (
	// DefaultAnnotation is "true" on the default client. If there are several, a claim that names none uses that one.
	DefaultAnnotation = "ocs.openshift.io/storageclient.default"
	// ClaimsMadeAnnotation is "true" once the default claims have been made. They are not made again.
	ClaimsMadeAnnotation = "ocs.openshift.io/storageclaim.processed"
	// ChannelAnnotation holds the subscription channel that the provider asks for.
	ChannelAnnotation = "ocs.openshift.io/subscription.channel"
	// AbandonAnnotation, set to "true", lets a client and its claims be deleted without a call to the provider.
	AbandonAnnotation = "storage.quartet.dev/abandon"
	// EraseAnnotation, set to "true" on a client or a claim, allows the provider to erase its data when it is
	// deleted.
	EraseAnnotation = "storage.quartet.dev/erase-data"
)

// ClaimAnnotation, on a class, names its claim.
const ClaimAnnotation = "ocs.openshift.io/storageclaim"

// AddToScheme registers the kinds of this API.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &StorageClient{}, &StorageClientList{}, &StorageClaim{}, &StorageClaimList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)

	return nil
}

// StorageClientList is a list of StorageClients.
//
// +kubebuilder:object:root=true
type StorageClientList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []StorageClient `json:"items"`
}

// StorageClaimList is a list of StorageClaims.
//
// +kubebuilder:object:root=true
type StorageClaimList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []StorageClaim `json:"items"`
}
