// Package pb is the gRPC protocol between storage-client-operator and a provider. Both programs import it.
//
// Start with provider.proto, from which the *.pb.go files are generated. The other files hold the names and formats
// that both sides must agree on. The package does no I/O of its own, and imports neither program.
package pb
