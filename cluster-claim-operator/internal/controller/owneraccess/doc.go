// Package owneraccess is the controller of cluster-claim-operator that answers an owner's CertificateSigningRequest.
// The API server puts the requester's name in such a request, so it needs no seal.
//
// A request takes two passes: the first approves or denies it, and the second checks again and signs. Start with
// Signer.Reconcile in signer.go. The rules for who gets a certificate are in authorize.go.
//
// The controller writes the request's status, and the owner's bindings inside the cluster.
package owneraccess
