package doris

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
)

var errInvalidTLSFiles = errors.New(
	"the files at fe.conf's tls_ paths are not a PEM certificate, its key and its CA")

// TLSFiles holds the PEM files that a client needs for FEs that have enable_tls set.
type TLSFiles struct {
	CA   []byte
	Cert []byte
	Key  []byte
}

// clientConfig returns a configuration that verifies the FE's certificate chain, but not its name. The operator
// calls FEs at their pods' IP addresses, which no certificate lists.
func (f *TLSFiles) clientConfig() (*tls.Config, error) {
	certificate, err := tls.X509KeyPair(f.Cert, f.Key)
	if err != nil {
		return nil, errInvalidTLSFiles
	}

	roots := x509.NewCertPool()

	hasCA := roots.AppendCertsFromPEM(f.CA)
	if !hasCA {
		return nil, errInvalidTLSFiles
	}

	return &tls.Config{
		MinVersion:         tls.VersionTLS12,
		Certificates:       []tls.Certificate{certificate},
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection verifies the chain instead.
		VerifyConnection: func(state tls.ConnectionState) error {
			return verifyChain(state.PeerCertificates, roots)
		},
	}, nil
}

// verifyChain checks that a server's certificates, with its own first, lead to one of the roots.
func verifyChain(chain []*x509.Certificate, roots *x509.CertPool) error {
	intermediates := x509.NewCertPool()
	for _, certificate := range chain[1:] {
		intermediates.AddCert(certificate)
	}

	_, err := chain[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: intermediates})

	return err
}
