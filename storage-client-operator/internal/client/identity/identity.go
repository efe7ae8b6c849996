package identity

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

// ClientAnnotation names a StorageClient. It is on the client's Secret, and on a claim that has been bound to it.
const ClientAnnotation = "storage.quartet.dev/client"

// The keys of the Secret.
const (
	consumerIDKey   = "consumerID"
	pinKey          = "pin"
	versionKey      = "version"
	ticketIDKey     = "ticketID"
	acknowledgedKey = "acknowledged"
)

// hashDigits is how much of the hash of a client's name is in the name of its Secret.
const hashDigits = 16

// Identity is how a client and its provider recognise each other. It is empty before onboarding.
type Identity struct {
	// ConsumerID is the client's credential.
	ConsumerID string
	// Pin is the hash of the provider's public key.
	Pin string
	// Version is the version of the protocol at onboarding.
	Version string
	// TicketID is the ID of the ticket that was exchanged for the ConsumerID.
	TicketID string
	// Acknowledged is true once onboarding is complete.
	Acknowledged bool
}

// SecretKey returns the namespace and name of the Secret with a client's identity.
func SecretKey(namespace, clientName string) client.ObjectKey {
	return client.ObjectKey{Namespace: namespace, Name: "storageclient-" + csi.Hash(clientName)[:hashDigits]}
}

// Observe reads a client's identity. If there is no Secret, the identity is empty.
func Observe(ctx context.Context, view *component.View, namespace, clientName string) (Identity, error) {
	secret := &corev1.Secret{}
	if err := view.Reference(ctx, SecretKey(namespace, clientName), secret); client.IgnoreNotFound(err) != nil {
		return Identity{}, fmt.Errorf("reading the Secret of StorageClient %s: %w", clientName, err)
	}

	return FromSecret(secret), nil
}

// FromSecret returns the identity in a Secret, which may be empty.
func FromSecret(secret *corev1.Secret) Identity {
	value := func(key string) string { return strings.TrimSpace(string(secret.Data[key])) }

	return Identity{
		ConsumerID:   value(consumerIDKey),
		Pin:          value(pinKey),
		Version:      value(versionKey),
		TicketID:     value(ticketIDKey),
		Acknowledged: value(acknowledgedKey) == "true",
	}
}

// SecretData returns the identity as the data of its Secret.
func (i Identity) SecretData() map[string][]byte {
	return map[string][]byte{
		consumerIDKey:   []byte(i.ConsumerID),
		pinKey:          []byte(i.Pin),
		versionKey:      []byte(i.Version),
		ticketIDKey:     []byte(i.TicketID),
		acknowledgedKey: []byte(strconv.FormatBool(i.Acknowledged)),
	}
}

// Session returns what is needed to call the client's provider. A pin in the spec wins over the stored one.
func (i Identity) Session(spec ocs.StorageClientSpec) remote.Session {
	tlsSpec := ptr.Deref(spec.TLS, ocs.TLS{})

	pin := i.Pin
	if tlsSpec.Pin != "" {
		pin = strings.ToLower(tlsSpec.Pin)
	}

	return remote.Session{
		ConsumerID: i.ConsumerID,
		Provider: remote.Provider{
			Endpoint:   strings.TrimSpace(spec.StorageProviderEndpoint),
			CA:         tlsSpec.CABundle,
			ServerName: tlsSpec.ServerName,
			Pin:        pin,
		},
	}
}

// ClientNameOf returns the name of a claim's client. It is empty if the claim names no client, and has not been
// bound to one yet.
func ClientNameOf(claim *ocs.StorageClaim) string {
	if claim.Spec.StorageClient != "" {
		return claim.Spec.StorageClient
	}

	return claim.Annotations[ClientAnnotation]
}
