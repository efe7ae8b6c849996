package member

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
)

// Credentials are the PEM blocks that a client needs to call a member over TLS.
type Credentials struct {
	// CA is the bundle that the member's certificate is verified with.
	CA []byte
	// ServerCert is the member's certificate. Only a name is read from it.
	ServerCert []byte
	// Cert and Key are the client's.
	Cert []byte
	Key  []byte
}

// TLSConfig returns the client's TLS settings. They verify the member under a name from its own certificate, because
// members are dialled at a pod or loopback address, and a user's certificate rarely lists either.
func (c Credentials) TLSConfig() (*tls.Config, error) {
	roots := x509.NewCertPool()

	hasRoots := roots.AppendCertsFromPEM(c.CA)
	if !hasRoots {
		return nil, errors.New("the CA bundle holds no PEM certificate")
	}

	clientCert, err := tls.X509KeyPair(c.Cert, c.Key)
	if err != nil {
		return nil, fmt.Errorf("reading the client certificate: %w", err)
	}

	name, err := serverName(c.ServerCert)
	if err != nil {
		return nil, fmt.Errorf("reading the server certificate: %w", err)
	}

	return &tls.Config{
		MinVersion:   tls.VersionTLS12,
		RootCAs:      roots,
		Certificates: []tls.Certificate{clientCert},
		ServerName:   name,
	}, nil
}

// serverName returns a name for which the certificate is valid.
func serverName(certPEM []byte) (string, error) {
	cert, err := firstCertificate(certPEM)
	if err != nil {
		return "", err
	}

	if len(cert.DNSNames) > 0 {
		// Any label matches a wildcard.
		return strings.Replace(cert.DNSNames[0], "*", "member", 1), nil
	}

	if len(cert.IPAddresses) > 0 {
		return cert.IPAddresses[0].String(), nil
	}

	return "", errors.New("it has no subject alternative name")
}

// firstCertificate skips other blocks, because some tools put the key first in a combined file.
func firstCertificate(certPEM []byte) (*x509.Certificate, error) {
	block, rest := pem.Decode(certPEM)
	for block != nil && block.Type != "CERTIFICATE" {
		block, rest = pem.Decode(rest)
	}

	if block == nil {
		return nil, errors.New("it holds no PEM certificate")
	}

	return x509.ParseCertificate(block.Bytes)
}
