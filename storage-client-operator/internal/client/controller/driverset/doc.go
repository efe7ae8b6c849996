// Package driverset is storage-client-operator's controller for DriverSet. It runs what a client cluster needs for
// all of its claims: the two ceph-csi drivers, their config file, the alerts, and OpenShift's console plugin.
//
// Start with registry.go. Users do not edit the DriverSet: a second controller, in configmap.go, writes it from the
// ConfigMap of the same name.
//
// A change to a rendered pod restarts that pod in every cluster, and the golden files show such a change. The package
// never calls a provider, and never removes a driver that still has volumes.
package driverset
