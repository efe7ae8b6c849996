// Package clusterspec helps the three kinds turn a resource into a nodegroup.Cluster. It reads the Secrets and
// ConfigMaps that a spec refers to, adds default volumes, and checks what the CRDs cannot. It belongs to the
// operator, whose controllers and webhook both use it.
//
// Start with Resolver (resolver.go), and then read the function Resolve of package doriscluster to see one in use.
//
// The package only reads from the API server. It never writes, and never calls Doris. No message quotes the value
// of a Secret.
package clusterspec
