// Package odfprovider simulates the provider of OpenShift Data Foundation, for tests of storage-client-operator. It
// follows the published behaviour of each release, and is served over real gRPC and TLS.
//
// Start with provider.go. calls.go and resources.go answer the calls, and client.go connects a remote.Client to
// providers in memory. Only tests may import this package.
package odfprovider
