// Package identity has what storage-client-operator's controllers for StorageClient and StorageClaim share: the
// credential that a client gets at onboarding, which client a claim belongs to, and the annotations for a deletion.
//
// Start with identity.go. The identity is stored in a Secret with no owner, so that it survives a restore and any
// kind of deletion. Every later release must be able to read that Secret. This package only reads it, and package
// storageclient writes it.
package identity
