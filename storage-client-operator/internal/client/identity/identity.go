// Package identity keeps what a client and its provider know each other by. It is in a Secret with no owner, so
// that it survives a restore and any kind of deletion. Every later release must read its keys.
package identity

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

// ClientAnnotation names a StorageClient: on its Secret, and on a claim that has been bound to it.
const ClientAnnotation = "storage.quartet.dev/client"

// Identity is empty before onboarding.
type Identity struct {
	ConsumerID, Pin, Version string
	// TicketID is that of the ticket which was spent on it.
	TicketID     string
	Acknowledged bool
}

// SecretKey is the Secret's.
func SecretKey(namespace, clientName string) client.ObjectKey {
	return client.ObjectKey{Namespace: namespace, Name: "storageclient-" + csi.Hash(clientName)[:16]}
}

// FromSecret reads a Secret, which may be empty.
func FromSecret(secret *corev1.Secret) Identity {
	text := func(key string) string { return strings.TrimSpace(string(secret.Data[key])) }
	return Identity{
		ConsumerID:   text("consumerID"),
		Pin:          text("pin"),
		Version:      text("version"),
		TicketID:     text("ticketID"),
		Acknowledged: text("acknowledged") == "true",
	}
}

// SecretData is the Secret's.
func (i Identity) SecretData() map[string][]byte {
	return map[string][]byte{
		"consumerID":   []byte(i.ConsumerID),
		"pin":          []byte(i.Pin),
		"version":      []byte(i.Version),
		"ticketID":     []byte(i.TicketID),
		"acknowledged": fmt.Append(nil, i.Acknowledged),
	}
}

// Observe reads a client's identity.
func Observe(ctx context.Context, view *component.View, namespace, clientName string) (Identity, error) {
	secret := &corev1.Secret{}
	err := view.Reference(ctx, SecretKey(namespace, clientName), secret)

	return FromSecret(secret), client.IgnoreNotFound(err)
}

// Session lets what the spec says about TLS win over the stored pin.
func (i Identity) Session(spec ocs.StorageClientSpec) remote.Session {
	given := ptr.Deref(spec.TLS, ocs.TLS{})
	return remote.Session{
		ConsumerID: i.ConsumerID,
		Provider: remote.Provider{
			Endpoint:   strings.TrimSpace(spec.StorageProviderEndpoint),
			CA:         given.CABundle,
			ServerName: given.ServerName,
			Pin:        cmp.Or(strings.ToLower(given.Pin), i.Pin),
		},
	}
}

// ClientNameOf is empty for a claim that names no client, and has not been bound to one yet.
func ClientNameOf(claim *ocs.StorageClaim) string {
	return cmp.Or(claim.Spec.StorageClient, claim.Annotations[ClientAnnotation])
}
