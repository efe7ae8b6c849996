// Package storageclient is storage-client-operator's controller for StorageClient. It onboards this cluster at a
// provider, sends the heartbeat, applies the provider's quota, and creates the two default claims.
//
// Start with registry.go. This is the only package that writes the Secret with a client's identity. It sends a ticket
// or a consumer's ID only to a provider whose certificate it has verified.
package storageclient
