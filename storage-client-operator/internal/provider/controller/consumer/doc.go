// Package consumer is storage-provider's controller for StorageConsumer, which stands for one client cluster. It
// reports the cluster's usage, its heartbeat and Ceph's monitors.
//
// Start with registry.go. This controller changes nothing but the consumer's status. The share controller revokes
// the keys of a consumer that is not active, and this one waits until it has.
package consumer
