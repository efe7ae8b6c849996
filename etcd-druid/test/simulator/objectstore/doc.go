// Package objectstore runs object stores for tests: SeaweedFS for S3, Azurite for Azure Blob Storage, and
// fake-gcs-server for Google Cloud Storage. Only tests may import it.
//
// Start with the function Start. Each store listens only on loopback, behind a Proxy that can inject faults,
// and gets none of the user's credentials.
package objectstore
