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

// SecretName is the name of the Secret, which is in the provider's namespace.
const SecretName = "storage-provider-keys"

// The Secret's entries, besides tls.crt and tls.key.
const (
	seedEntry   = "seed"
	signerEntry = "tickets.key"
)

const (
	signerBits = 3072

	// certificateValidity is a century. Clients check the pin and not the dates, so nothing has to be renewed.
	certificateValidity = 100 * 365 * 24 * time.Hour
)

// Keys are the provider's own secrets.
type Keys struct {
	// Signer signs tickets.
	Signer *rsa.PrivateKey
	// Certificate is the gRPC server's TLS certificate, with its key.
	Certificate tls.Certificate
	// seed is the key from which the consumers' IDs are derived.
	seed []byte
}

// Pin returns the pin of the server's certificate. Each ticket includes it, so that a client can verify the server.
func (k Keys) Pin() string {
	return ticket.PinOf(k.Certificate.Leaf)
}

// ConsumerID derives a client's credential, in the form of a UUID. The provider stores it nowhere, and a new ticket
// changes it.
func (k Keys) ConsumerID(spec storage.StorageConsumerSpec) string {
	mac := hmac.New(sha256.New, k.seed)
	mac.Write([]byte(spec.Tenant + "/" + spec.TicketID))
	sum := mac.Sum(nil)

	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// Load reads the keys from their Secret.
func Load(ctx context.Context, reader client.Reader, namespace string) (Keys, error) {
	secret := &corev1.Secret{}
	if err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: SecretName}, secret); err != nil {
		return Keys{}, fmt.Errorf("reading the provider's keys in namespace %s: %w", namespace, err)
	}

	loaded, valid := parse(secret.Data)
	if !valid {
		return Keys{}, fmt.Errorf(
			"the Secret %s lacks a valid seed, tickets.key, tls.crt or tls.key. Restore it", SecretName)
	}

	return loaded, nil
}

// parse returns no error, so that no part of a key can reach a log.
func parse(data map[string][]byte) (parsed Keys, valid bool) {
	seed := data[seedEntry]
	if len(seed) == 0 {
		return Keys{}, false
	}

	certificate, err := tls.X509KeyPair(data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey])
	if err != nil {
		return Keys{}, false
	}

	block, _ := pem.Decode(data[signerEntry])
	if block == nil {
		return Keys{}, false
	}

	signer, err := x509.ParsePKCS1PrivateKey(block.Bytes)
	if err != nil {
		return Keys{}, false
	}

	return Keys{Signer: signer, Certificate: certificate, seed: seed}, true
}

// Ensure returns the provider's keys, and creates them if the provider is new. If there are consumers but no keys,
// the keys have been lost, and it fails.
func Ensure(ctx context.Context, live client.Reader, writer client.Writer, namespace string) (Keys, error) {
	// The consumers are read first. Otherwise another replica could create the keys, and a ticket could create a
	// consumer, between the two reads.
	var consumers storage.StorageConsumerList
	if err := live.List(ctx, &consumers, client.InNamespace(namespace), client.Limit(1)); err != nil {
		return Keys{}, fmt.Errorf("listing the StorageConsumers: %w", err)
	}

	loaded, err := Load(ctx, live, namespace)
	if err == nil {
		return loaded, nil
	}
	if !apierrors.IsNotFound(err) {
		return Keys{}, err
	}

	if len(consumers.Items) > 0 {
		return Keys{}, fmt.Errorf("there are consumers, but no Secret %s. "+
			"Restore it, or run `storage-provider new-keys` and give every client a new ticket", SecretName)
	}

	// Another replica may create the keys at the same time. Both then load the ones that were stored.
	if err := Create(ctx, writer, namespace); client.IgnoreAlreadyExists(err) != nil {
		return Keys{}, err
	}

	return Load(ctx, live, namespace)
}

// Create generates keys and stores them. It fails if the Secret exists.
func Create(ctx context.Context, writer client.Writer, namespace string) error {
	const leafName = ""

	policy := pki.Policy{
		Name:       "storage-provider",
		Validity:   certificateValidity,
		CAValidity: 2 * certificateValidity,
		Leaves:     map[string]pki.Request{leafName: {DNSNames: []string{"storage-provider"}, Server: true}},
	}

	keyring, err := pki.Keyring{}.Take(pki.Found, policy, time.Now())
	if err != nil {
		return fmt.Errorf("creating the server's certificate: %w", err)
	}

	signer, err := rsa.GenerateKey(rand.Reader, signerBits)
	if err != nil {
		return fmt.Errorf("creating the key that signs tickets: %w", err)
	}

	leaf := keyring.Leaves[leafName]
	signerPEM := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(signer)})

	return writer.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: SecretName},
		Data: map[string][]byte{
			seedEntry:               []byte(rand.Text() + rand.Text()),
			signerEntry:             signerPEM,
			corev1.TLSCertKey:       leaf.Cert,
			corev1.TLSPrivateKeyKey: leaf.Key,
		},
	})
}
