// Package pb is generated from provider.proto, and holds the names that both sides must agree on.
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
	// KindUsage is storage-provider's own, with a Usage. Other clients skip it.
	KindUsage = "StorageUsage"
)

// MonitorsName is that of the ConfigMap whose "data" is NAME=HOST:PORT, with commas between.
const MonitorsName = "rook-ceph-mon-endpoints"

// Versions are those of the protocol, newest first.
var Versions = []string{"4.18.0", "4.17.0", "4.16.0"}

// NewResource takes data that is always valid as JSON.
func NewResource(kind, name string, data any) *Resource {
	encoded, _ := json.Marshal(data)
	return &Resource{Kind: kind, Name: name, Data: encoded}
}
