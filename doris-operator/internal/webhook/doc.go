// Package webhook is the operator's validating admission webhook. It checks what the CRDs cannot, by resolving a
// resource exactly as its controller would.
//
// Start with Validator.Handle. The webhook only reads from the API server, and never calls Doris.
package webhook
