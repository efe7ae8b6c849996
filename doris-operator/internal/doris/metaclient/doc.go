// Package metaclient is the operator's client for the HTTP API of Doris's meta service. It is used for clusters in
// mode doris.Registered, whose instance the operator creates, and whose nodes only the meta service can drop.
//
// The meta service answers OK to an operation that it does not know, so every write is read back. Nothing in this
// package can drop an instance, and no error of it contains the token or an access key.
//
// Start with ApplyInstanceMeta in apply.go, and with DropNode in nodes.go.
package metaclient
