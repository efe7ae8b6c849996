package member

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
)

// Credentials are the PEM blocks that it takes to call a member over TLS.
type Credentials struct {
	CA         []byte
	ServerCert []byte
	Cert       []byte
	Key        []byte
}

// TLSConfig verifies the member against a name from its own certificate. Members are dialled by
// pod or loopback address, and a user's certificate rarely lists either.
func (c Credentials) TLSConfig() (*tls.Config, error) {
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(c.CA) {
		return nil, errors.New("the CA bundle holds no PEM certificate")
	}

	pair, err := tls.X509KeyPair(c.Cert, c.Key)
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
		Certificates: []tls.Certificate{pair},
		ServerName:   name,
	}, nil
}

func serverName(certPEM []byte) (string, error) {
	block, rest := pem.Decode(certPEM)
	for block != nil && block.Type != "CERTIFICATE" {
		block, rest = pem.Decode(rest)
	}

	if block == nil {
		return "", errors.New("it holds no PEM certificate")
	}

	cert, err := x509.ParseCertificate(block.Bytes)
	switch {
	case err != nil:
		return "", err
	case len(cert.DNSNames) > 0:
		return strings.Replace(cert.DNSNames[0], "*", "member", 1), nil
	case len(cert.IPAddresses) > 0:
		return cert.IPAddresses[0].String(), nil
	}

	return "", errors.New("it has no subject alternative name")
}
