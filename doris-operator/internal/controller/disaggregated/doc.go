// Package disaggregated is the operator's controller for the kind DorisDisaggregatedCluster: a Doris whose data is
// in an object store.
//
// The kind has two shapes. With spec.metaService, the cluster runs its own meta service, and its nodes join by SQL
// (cloud.go). With spec.disMS, it uses a DorisDisaggregatedMetaService, and its nodes register there (registered.go).
//
// Start with registry.go, which lists what the operator does for the kind, in order. Most steps are in package
// common. This package calls the meta service to create and update the cluster's instance, and never drops one.
package disaggregated
