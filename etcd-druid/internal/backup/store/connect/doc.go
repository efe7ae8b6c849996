// Package connect opens a backup store at any provider, and returns it as a store.Bucket.
//
// It imports the cloud SDKs, so only etcd-agent may use it, not the operator. It talks to the store and to the
// provider's token service, and reads the mounted Secret. It does not talk to etcd or Kubernetes.
//
// Start with Open in connect.go. remote.go has what all cloud providers share, and calls a driver for each
// provider: s3.go, gcs.go and azure.go. failure.go turns the SDKs' errors into messages for users.
package connect
