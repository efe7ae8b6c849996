// Package server is storage-provider's gRPC server, which answers the client clusters.
//
// Start with server.go. consumers.go has the calls about a client as a whole, claims.go those about one claim, and
// resources.go builds the configuration that a client is sent.
//
// The server reads and writes only the provider's Kubernetes resources, and the controllers then act on those. It
// never calls Ceph. So every replica can serve, and text from a client never appears in a Ceph command.
package server
