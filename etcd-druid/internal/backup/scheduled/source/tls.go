package source

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"time"
)

// The keys of a client's Secret. They are also the names of its files when it is mounted.
const (
	CAKey         = "ca.crt"
	CertKey       = "tls.crt"
	PrivateKeyKey = "tls.key"
)

// ParseCAs parses the CA certificates under the given key of a Secret's data.
func ParseCAs(data map[string][]byte, key string) (*x509.CertPool, *Problem) {
	pem := trimPEM(data[key])
	if len(pem) == 0 {
		return nil, Problemf(KeyMissing,
			"the key %s is missing or empty; put in it the CA that signed etcd's certificate", key)
	}

	pool := x509.NewCertPool()

	hasCertificate := pool.AppendCertsFromPEM(pem)
	if !hasCertificate {
		return nil, Problemf(CertificateMismatch, "the key %s must hold a certificate in PEM form", key)
	}

	return pool, nil
}

// ParseClientCertificate parses the client certificate in a Secret's data, and checks that it has not expired. It returns nil
// and no problem if the Secret has neither a certificate nor a private key.
func ParseClientCertificate(data map[string][]byte, now time.Time) (*tls.Certificate, *Problem) {
	certPEM := trimPEM(data[CertKey])
	keyPEM := trimPEM(data[PrivateKeyKey])

	switch {
	case len(certPEM) == 0 && len(keyPEM) == 0:
		return nil, nil
	case len(certPEM) == 0:
		return nil, Problemf(KeyMissing,
			"the key %s is missing or empty; put in it the certificate that belongs to %s", CertKey, PrivateKeyKey)
	case len(keyPEM) == 0:
		return nil, Problemf(KeyMissing,
			"the key %s is missing or empty; put in it the private key that belongs to %s", PrivateKeyKey, CertKey)
	}

	certificate, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		// The library's message is left out, because it may quote the content.
		return nil, Problemf(CertificateMismatch,
			"%s and %s are not a certificate and its own unencrypted key, in PEM form; replace both",
			CertKey, PrivateKeyKey)
	}

	expiry := certificate.Leaf.NotAfter
	if now.After(expiry) {
		return nil, Problemf(CertificateExpired,
			"the certificate in %s expired at %s; renew it", CertKey, expiry.UTC().Format(time.RFC3339))
	}

	return &certificate, nil
}

// trimPEM removes the byte order mark and the white space that editors add.
func trimPEM(content []byte) []byte {
	content = bytes.TrimPrefix(content, []byte(string(byteOrderMark)))

	return bytes.TrimSpace(content)
}
