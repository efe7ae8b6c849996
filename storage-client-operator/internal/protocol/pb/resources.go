package pb

import "encoding/json"

// The kinds of Resource.
const (
	KindConfigMap      = "ConfigMap"
	KindConnection     = "CephConnection"
	KindQuota          = "ClusterResourceQuota"
	KindSecret         = "Secret"
	KindClass          = "StorageClass"
	KindSnapshotClass  = "VolumeSnapshotClass"
	KindSubvolumeGroup = "CephFilesystemSubVolumeGroup"
	KindProfile        = "ClientProfile"
	// KindUsage has a Usage as its data. Only storage-provider sends it, and Red Hat's client ignores it.
	KindUsage = "StorageUsage"
)

// MonitorsName is the name of the ConfigMap resource that lists Ceph's monitors. Its field "data" has each as
// NAME=HOST:PORT, with commas between them.
const MonitorsName = "rook-ceph-mon-endpoints"

// The names of the StorageClass and VolumeSnapshotClass resources, for each type of claim.
const (
	BlockClassName = "ceph-rbd"
	FileClassName  = "cephfs"
)

// NewResource returns a resource with the data encoded as JSON. The data must be a value that can always be encoded.
func NewResource(kind, name string, data any) *Resource {
	encoded, _ := json.Marshal(data)

	return &Resource{Kind: kind, Name: name, Data: encoded}
}
