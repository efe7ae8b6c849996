// Package webhook is the admission webhook of cluster-claim-operator, on which every approval rests. It is the only
// place where the operator learns who wrote or approved a claim. It seals what it learns; see package seal.
//
// Start with Webhook.admit in webhook.go, which sends each kind of write to its own file:
//
//	request.go    a claim is created or edited
//	decision.go   a claim's status is written, to approve or reject it
//	deletion.go   a claim is deleted
//	manager.go    a ClusterManager is created or edited
//	namespace.go  a namespace is deleted
//
// The webhook reads from the API server, never from a cache. It changes only the object that is being admitted.
package webhook
