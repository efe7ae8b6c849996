// Package capi is the provider of cluster-claim-operator for clusters on AWS and vSphere. It describes a cluster as
// objects of Cluster API, which then makes the machines. It never calls AWS or vCenter itself.
//
// Start with Observe in observe.go, and then State.Render in render.go. Cluster API's own objects are built and read
// as its Go types. Those of the AWS and vSphere providers are plain maps, so that their SDKs are no dependency.
//
// Cluster API replaces machines whenever their description changes. The golden files of package clustermanager pin
// that description; see config.Edition before you change it.
package capi
