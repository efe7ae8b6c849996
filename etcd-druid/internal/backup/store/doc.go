// Package store describes the place where backups are kept, at any provider: the Bucket interface, a store's
// location and URL, and the settings in its Secret. It also implements the Local provider, which is a directory.
//
// Both the operator and etcd-agent use the package, so it must not import a cloud SDK or use the network. The
// cloud providers are in package connect. Start with Bucket and Location in store.go.
package store
