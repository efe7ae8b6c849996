// Package remote is storage-client-operator's gRPC client for a storage provider. The provider is storage-provider,
// or that of OpenShift Data Foundation 4.16 to 4.18.
//
// Start with client.go. Each exported method of Client makes a few calls, and returns an outcome and not an error;
// errors.go says what each failure means for a user.
//
// A provider is not trusted. Its answers are checked, and credentials are removed from its messages. The package
// does not use the Kubernetes API.
package remote
