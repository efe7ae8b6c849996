package odfprovider

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/shared/pki"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
)

// ServerName is the only name in a provider's certificate.
const ServerName = "provider.test"

const certificateCount = 2

// serverCertificate is a TLS certificate with its key, and the CA that has signed it.
type serverCertificate struct {
	ca          string
	certificate tls.Certificate
}

// Generating keys is slow, so all providers in a process share these.
var (
	ticketKey = sync.OnceValue(func() *rsa.PrivateKey {
		return must(rsa.GenerateKey(rand.Reader, 2048))
	})

	serverCertificates = sync.OnceValue(func() [certificateCount]serverCertificate {
		return [certificateCount]serverCertificate{newServerCertificate(), newServerCertificate()}
	})
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}

	return value
}

func newServerCertificate() serverCertificate {
	const leafName = ""

	policy := pki.Policy{
		Name:       "ca",
		Validity:   48 * time.Hour,
		CAValidity: 96 * time.Hour,
		Leaves:     map[string]pki.Request{leafName: {DNSNames: []string{ServerName}, Server: true}},
	}

	keyring := must(pki.Keyring{}.Take(pki.Found, policy, time.Now()))
	leaf := keyring.Leaves[leafName]

	return serverCertificate{
		ca:          string(keyring.Bundle()),
		certificate: must(tls.X509KeyPair(leaf.Cert, leaf.Key)),
	}
}

// Ticket signs a ticket that every simulated provider accepts. If it has no expiry, it gets one far in the future.
func Ticket(content ticket.Ticket) string {
	if content.Expiry == 0 {
		content.Expiry = time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC).Unix()
	}

	return must(ticket.Sign(content, ticketKey())).Text()
}

func (p *Provider) serverCertificate() serverCertificate {
	return serverCertificates()[p.certificateIndex]
}

// CA returns the CA that has signed the provider's certificate, in PEM.
func (p *Provider) CA() string {
	return p.serverCertificate().ca
}

// Pin returns the pin of the provider's certificate.
func (p *Provider) Pin() string {
	return ticket.PinOf(p.serverCertificate().certificate.Leaf)
}

// ChangeKey gives the provider another certificate, with another key and CA.
func (p *Provider) ChangeKey() {
	p.certificateIndex = (p.certificateIndex + 1) % certificateCount
}
