// Package storageclaim is storage-client-operator's controller for StorageClaim. It asks the provider for storage,
// and turns the answer into Secrets, a StorageClass and a VolumeSnapshotClass.
//
// Start with registry.go. The controller does not write the drivers' config file: it puts the storage's location in
// the claim's status, and package driverset copies that into the file.
//
// It never gives up storage that volumes still use, and never points existing volumes at other storage.
package storageclaim
