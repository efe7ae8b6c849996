// Package access connects to the API server of a claimed cluster, and gives its owner short-lived access to it. It
// serves the controllers of cluster-claim-operator, and its commands kubeconfig and join-command.
//
// An owner's command creates a CertificateSigningRequest (request.go). The controller in package owneraccess decides
// on it, and signs it with the cluster's CA (certificate.go). The owner's rights come from one ClusterRoleBinding,
// which an administrator can have removed (revoke.go).
//
// The owner controls that API server, so its replies are not trusted: see Connect in connect.go.
package access
