// Package webhook has storage-client-operator's two admission webhooks.
//
// Quota, in quota.go, refuses a PersistentVolumeClaim that would take a StorageClient beyond its provider's quota.
// limit.go says which classes a quota covers, allocation.go adds up what is used, reservations.go covers requests
// that are admitted but not stored yet, and rules.go tells the API server which requests to send.
//
// Subscription, in subscription.go, keeps the operator's OLM Subscription on the channel that its providers ask for.
//
// The package writes only the reservations' ConfigMap, and the rules of its own entry in the webhook configuration.
package webhook
