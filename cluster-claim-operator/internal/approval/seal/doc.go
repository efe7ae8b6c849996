// Package seal signs the records of requests and approvals, so that nobody can forge one. A seal is an HMAC with a
// key that only cluster-claim-operator has. A record that was written while the webhook was not installed has no
// valid seal, and the operator ignores it.
//
// There are three sealed records, in the order in which they are written:
//
//   - Request (request.go) says who wrote a claim. The webhook writes it.
//   - claimv1.Decision (decision.go) says who approved or rejected the claim. The webhook writes it.
//   - Grant (grant.go) says which approvals a ClusterManager rests on. The claim controllers write it, or the
//     webhook for an administrator's override.
//
// The same key encrypts passwords (passwords.go). Only secret.go calls the API server, to keep the key in a Secret.
//
// Every later release must accept the seals of this one, so the values that a seal covers must never change.
package seal
