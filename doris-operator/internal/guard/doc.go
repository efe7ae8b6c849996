// Package guard is the logic of doris-guard, the module's second program. The guard runs in each FE's container,
// before the entry point of the official image, and prevents two kinds of damage:
//
//   - An FE with no metadata (an "empty" FE) creates, or "founds", a new cluster if it sees no master, for example
//     during an outage. The guard allows that only while the pod has guardcontract.FoundAnnotation. It watches the
//     entry point of a classic FE (watch.go), and delays the entry point of a disaggregated one (admit.go).
//   - An FE that Doris has dropped can never join again with its old metadata. The guard moves that metadata to a
//     subdirectory, so that the FE joins as a new one (prepare.go).
//
// The guard never deletes metadata, and has no Kubernetes client. The operator does not import this package: it
// gives its orders through the mounted files that package guardcontract names. Start with cmd/doris-guard.
package guard
