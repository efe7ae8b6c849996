// Package metaservice is the operator's controller for the kind DorisDisaggregatedMetaService: a meta service, its
// recycler and its FoundationDB, which several disaggregated clusters can share.
//
// Start with registry.go, which lists what the operator does for the kind, in order. Most steps are in package
// common. ResolveAccess (access.go) is for the controller of the clusters that use such a meta service.
//
// The package creates a FoundationDBCluster, which FoundationDB's own operator runs, and never deletes one. It does
// not call the meta service.
package metaservice
