package source

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"time"
)

// The keys of a client's Secret, and so the files of its directory.
const (
	CAKey   = "ca.crt"
	CertKey = "tls.crt"
	KeyKey  = "tls.key"
)

// Authorities reads the CAs that are kept under the given key.
func Authorities(data map[string][]byte, key string) (*x509.CertPool, *Problem) {
	pool := x509.NewCertPool()

	if len(pem(data[key])) == 0 {
		return nil, Problemf(KeyMissing,
			"the key %s is missing or empty; put in it the CA that signed etcd's certificate", key)
	}

	if !pool.AppendCertsFromPEM(pem(data[key])) {
		return nil, Problemf(CertificateMismatch, "the key %s must hold a certificate in PEM form", key)
	}

	return pool, nil
}

// Identity reads the client's certificate, of which there may be none.
func Identity(data map[string][]byte, now time.Time) (*tls.Certificate, *Problem) {
	cert := pem(data[CertKey])
	key := pem(data[KeyKey])
	switch {
	case len(cert) == 0 && len(key) == 0:
		return nil, nil
	case len(cert) == 0:
		return nil, Problemf(KeyMissing,
			"the key %s is missing or empty; put in it the certificate that belongs to %s", CertKey, KeyKey)
	case len(key) == 0:
		return nil, Problemf(KeyMissing,
			"the key %s is missing or empty; put in it the private key that belongs to %s", KeyKey, CertKey)
	}

	pair, err := tls.X509KeyPair(cert, key)
	switch {
	case err != nil:
		// The library's message may quote the content.
		return nil, Problemf(CertificateMismatch,
			"%s and %s are not a certificate and its own unencrypted key, in PEM form; replace both",
			CertKey, KeyKey)
	case now.After(pair.Leaf.NotAfter):
		return nil, Problemf(CertificateExpired,
			"the certificate in %s expired at %s; renew it",
			CertKey, pair.Leaf.NotAfter.UTC().Format(time.RFC3339))
	}

	return &pair, nil
}

func pem(content []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\ufeff")))
}
