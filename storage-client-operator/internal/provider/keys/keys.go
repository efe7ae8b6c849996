// Package keys holds a provider's own keys, in one Secret that all its replicas share. Every later release must
// read it.
package keys

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/pki"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
)

// SecretName is in the provider's namespace.
const SecretName = "storage-provider-keys"

// Keys sign tickets, serve TLS, and derive the consumers' IDs.
type Keys struct {
	Signer      *rsa.PrivateKey
	Certificate tls.Certificate
	seed        []byte
}

// Pin goes into each ticket.
func (k Keys) Pin() string { return ticket.PinOf(k.Certificate.Leaf) }

// ConsumerID is a client's credential, in the form of a UUID. It is stored nowhere on this side, and a new
// ticket changes it.
func (k Keys) ConsumerID(spec storage.StorageConsumerSpec) string {
	mac := hmac.New(sha256.New, k.seed)
	mac.Write([]byte(spec.Tenant + "/" + spec.TicketID))
	sum := mac.Sum(nil)

	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// Load reads the Secret.
func Load(ctx context.Context, reader client.Reader, namespace string) (k Keys, err error) {
	secret := &corev1.Secret{}
	if err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: SecretName}, secret); err != nil {
		return k, fmt.Errorf("reading the provider's keys in namespace %s: %w", namespace, err)
	}

	k.seed = secret.Data["seed"]
	k.Certificate, err = tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if block, _ := pem.Decode(secret.Data["tickets.key"]); block != nil && err == nil {
		k.Signer, err = x509.ParsePKCS1PrivateKey(block.Bytes)
	}

	if err != nil || k.Signer == nil || len(k.seed) == 0 {
		return k, fmt.Errorf(
			"the Secret %s lacks a valid seed, tickets.key, tls.crt or tls.key. Restore it", SecretName)
	}

	return k, nil
}

// Ensure makes the keys of a new provider. It makes none in place of lost ones, which would lock every client out.
func Ensure(ctx context.Context, live client.Reader, writer client.Writer, namespace string) (Keys, error) {
	var consumers storage.StorageConsumerList
	if err := live.List(ctx, &consumers, client.InNamespace(namespace), client.Limit(1)); err != nil {
		return Keys{}, err
	}

	k, err := Load(ctx, live, namespace)
	if !apierrors.IsNotFound(err) {
		return k, err
	}
	if len(consumers.Items) > 0 {
		return k, fmt.Errorf(
			"there are consumers, but no Secret %s. "+
				"Restore it, or run `storage-provider new-keys` and give every client a new ticket", SecretName)
	}

	if err := Create(ctx, writer, namespace); client.IgnoreAlreadyExists(err) != nil {
		return k, err
	}

	return Load(ctx, live, namespace)
}

// Create fails if there are keys already.
func Create(ctx context.Context, writer client.Writer, namespace string) error {
	// Clients go by the pin, so there is nothing to renew.
	const century = 100 * 365 * 24 * time.Hour
	policy := pki.Policy{
		Name:       "storage-provider",
		Validity:   century,
		CAValidity: 2 * century,
		Leaves:     map[string]pki.Request{"": {DNSNames: []string{"storage-provider"}, Server: true}},
	}

	ring, err := pki.Keyring{}.Take(pki.Found, policy, time.Now())
	signer, failure := rsa.GenerateKey(rand.Reader, 3072)
	if err = errors.Join(err, failure); err != nil {
		return err
	}

	return writer.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: SecretName},
		Data: map[string][]byte{
			"seed":                  []byte(rand.Text() + rand.Text()),
			corev1.TLSCertKey:       ring.Leaves[""].Cert,
			corev1.TLSPrivateKeyKey: ring.Leaves[""].Key,
			"tickets.key": pem.EncodeToMemory(&pem.Block{
				Type:  "RSA PRIVATE KEY",
				Bytes: x509.MarshalPKCS1PrivateKey(signer),
			}),
		},
	})
}
