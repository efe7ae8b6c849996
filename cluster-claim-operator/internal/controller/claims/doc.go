// Package claims holds what the two claim controllers of cluster-claim-operator share: the observed state, the
// status, and the steps that every approval goes through.
//
// Start with registry.go in package clusterclaim or updateclaim, which lists the steps in order. Each shared step
// has its own file here:
//
//	authenticate.go  the request has a valid seal
//	judge.go         a person or a policy has approved, and no policy refuses
//	capacity.go      the quotas have room, as far as the cache shows
//	carryout.go      judge again on live data, reserve the quota, write the ClusterManager
//	record.go        the claim has the record of its approval
//	cluster.go       the cluster is ready
//
// These steps write the claim, the quota ledger and the archive of records. The ClusterManager is written by each
// kind's own package. Nothing here touches a cluster's parts.
package claims
