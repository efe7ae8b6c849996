// Package share is storage-provider's controller for StorageShare. A share is the part of Ceph that belongs to one
// claim, with the two Ceph users who may reach it.
//
// Start with registry.go. desired.go says what Ceph should have, inspect.go reads what it has, decide.go lists the
// changes between the two, and change.go makes them.
//
// This is the only controller that changes Ceph. It erases data only for a share whose spec.state is Purged.
package share
