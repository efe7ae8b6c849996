// Package v1alpha1 defines the druid.gardener.cloud/v1alpha1 API: the kinds Etcd, EtcdOpsTask and
// EtcdCopyBackupsTask. It accepts the manifests written for Gardener's etcd-druid 0.38 and 0.39.
//
// Start with etcd.go. The package has only types, their validation rules and their defaults, and imports nothing else
// of this module. The comments on the types become the descriptions in the CRDs.
//
// +kubebuilder:object:generate=true
// +groupName=druid.gardener.cloud
package v1alpha1
