// Package v1beta1 defines the cluster.etcd.io/v1beta1 API: the kinds EtcdCluster and EtcdBackup. It accepts the
// manifests written for xiaoxin1992/etcd-operator. Without their templates, these kinds are a simpler way to create
// an Etcd and to take scheduled snapshots.
//
// Start with cluster.go. The package has only types and their validation rules. The comments on the types become the
// descriptions in the CRDs.
//
// +kubebuilder:object:generate=true
// +groupName=cluster.etcd.io
package v1beta1
