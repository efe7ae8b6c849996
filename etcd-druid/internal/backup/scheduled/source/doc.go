// Package source parses how to reach the etcd of a scheduled backup: its endpoints and its certificates. It also
// defines the problems that a failed run reports.
//
// Both the operator and etcd-agent use the package, so that they accept and refuse the same input. It does no I/O.
// Start with ParseEndpoints in endpoints.go.
package source
