// Package certs issues certificates in memory, for the tests of both the operator and the agent. Start with
// [NewAuthority].
package certs

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"testing"
	"time"

	"github.com/onsi/gomega"
)

// lifetime is how long a certificate is valid, unless the test chooses an end.
const lifetime = 24 * time.Hour

// Pair is a certificate and its key, in PEM.
type Pair struct {
	Cert []byte
	Key  []byte
}

// Authority is a self-signed CA.
type Authority struct {
	Pair

	template *x509.Certificate
	key      *ecdsa.PrivateKey
}

// NewAuthority returns a CA that is valid for a day.
func NewAuthority(t testing.TB) *Authority {
	t.Helper()

	template := newTemplate("test CA", time.Now().Add(lifetime))
	template.IsCA = true
	template.BasicConstraintsValid = true
	template.KeyUsage = x509.KeyUsageCertSign

	authority := &Authority{template: template, key: newKey(t)}
	authority.Pair = authority.sign(t, template, authority.key)

	return authority
}

// Issue returns a certificate for servers and clients that is valid for a day. It names only the given hosts, each of
// which is a DNS name or an IP address.
func (a *Authority) Issue(t testing.TB, commonName string, hosts ...string) Pair {
	t.Helper()

	return a.IssueUntil(t, time.Now().Add(lifetime), commonName, hosts...)
}

// IssueUntil is like Issue, but the certificate expires at the given time.
func (a *Authority) IssueUntil(t testing.TB, notAfter time.Time, commonName string, hosts ...string) Pair {
	t.Helper()

	template := newTemplate(commonName, notAfter)
	template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}

	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}

	return a.sign(t, template, newKey(t))
}

func (a *Authority) sign(t testing.TB, template *x509.Certificate, key *ecdsa.PrivateKey) Pair {
	t.Helper()

	g := gomega.NewWithT(t)

	certDER, err := x509.CreateCertificate(rand.Reader, template, a.template, key.Public(), a.key)
	g.Expect(err).NotTo(gomega.HaveOccurred())

	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	g.Expect(err).NotTo(gomega.HaveOccurred())

	return Pair{
		Cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER}),
		Key:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
	}
}

func newTemplate(commonName string, notAfter time.Time) *x509.Certificate {
	return &x509.Certificate{
		Subject:   pkix.Name{CommonName: commonName},
		NotBefore: time.Now().Add(-time.Hour),
		NotAfter:  notAfter,
		KeyUsage:  x509.KeyUsageDigitalSignature,
	}
}

func newKey(t testing.TB) *ecdsa.PrivateKey {
	t.Helper()

	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	gomega.NewWithT(t).Expect(err).NotTo(gomega.HaveOccurred())

	return key
}
