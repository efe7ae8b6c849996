// Package csi has what storage-client-operator must know about ceph-csi: the drivers' names, their config file, and
// how to tell which claim a volume belongs to. Existing volumes depend on all of these, so none may change.
//
// Start with names.go. The package only reads from Kubernetes, in ListVolumes. Package driverset runs the drivers.
package csi
