// Package keys creates and reads storage-provider's own keys. They are in one Secret, which all replicas share.
//
// Every later release must be able to read that Secret. Lost keys are never replaced automatically, because new
// ones lock out every client. The keys of Ceph's users are not here: see package share.
package keys
