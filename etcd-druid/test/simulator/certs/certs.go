// Package certs issues certificates for tests.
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

// Pair is a certificate and its key, in PEM.
type Pair struct{ Cert, Key []byte }

// Authority is a self-signed CA.
type Authority struct {
	Pair
	template *x509.Certificate
	key      *ecdsa.PrivateKey
}

// NewAuthority makes a CA that lasts a day.
func NewAuthority(t testing.TB) *Authority {
	t.Helper()
	ca := &Authority{template: template("test CA"), key: newKey(t)}
	ca.template.IsCA = true
	ca.template.BasicConstraintsValid = true
	ca.template.KeyUsage = x509.KeyUsageCertSign
	ca.Pair = ca.sign(t, ca.template, ca.key)

	return ca
}

// Issue makes a certificate for servers and clients that names the given hosts and nothing else.
func (a *Authority) Issue(t testing.TB, commonName string, hosts ...string) Pair {
	t.Helper()
	return a.IssueUntil(t, time.Now().Add(24*time.Hour), commonName, hosts...)
}

// IssueUntil is Issue with an end of the caller's choosing.
func (a *Authority) IssueUntil(t testing.TB, end time.Time, commonName string, hosts ...string) Pair {
	t.Helper()
	leaf := template(commonName)
	leaf.NotAfter = end
	leaf.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			leaf.IPAddresses = append(leaf.IPAddresses, ip)
		} else {
			leaf.DNSNames = append(leaf.DNSNames, host)
		}
	}

	return a.sign(t, leaf, newKey(t))
}

func (a *Authority) sign(t testing.TB, subject *x509.Certificate, key *ecdsa.PrivateKey) Pair {
	t.Helper()
	g := gomega.NewWithT(t)
	cert, err := x509.CreateCertificate(rand.Reader, subject, a.template, key.Public(), a.key)
	g.Expect(err).NotTo(gomega.HaveOccurred())
	private, err := x509.MarshalPKCS8PrivateKey(key)
	g.Expect(err).NotTo(gomega.HaveOccurred())

	return Pair{
		Cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}),
		Key:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}),
	}
}

func template(commonName string) *x509.Certificate {
	return &x509.Certificate{
		Subject:   pkix.Name{CommonName: commonName},
		NotBefore: time.Now().Add(-time.Hour),
		NotAfter:  time.Now().Add(24 * time.Hour),
		KeyUsage:  x509.KeyUsageDigitalSignature,
	}
}

func newKey(t testing.TB) *ecdsa.PrivateKey {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	gomega.NewWithT(t).Expect(err).NotTo(gomega.HaveOccurred())

	return key
}
