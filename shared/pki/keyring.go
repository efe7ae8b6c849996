// Package pki issues certificates from a CA of its own, renews them, and rotates that CA without a moment in which
// a certificate in use is not trusted.
//
// A Keyring is plain data, to be stored as one JSON value, so that each change to it is atomic. Keyring.Next says
// which step is due, and is pure. Keyring.Take carries the step out. Storing the result and handing the certificates
// to their holders is up to the caller: the package does no I/O.
package pki

import (
	"crypto/x509"
	"encoding/pem"
	"net/netip"
	"time"
)

// Policy is what a Keyring should hold.
type Policy struct {
	// Name is the CA's common name.
	Name   string
	Leaves map[string]Request
	// Validity is how long a leaf certificate lasts. It is renewed after two thirds of that.
	Validity time.Duration
	// CAValidity is the same for the CA.
	CAValidity time.Duration
	// Overlap is the least time for which each stage of a rotation lasts, so that holders whom the
	// caller cannot see have time to load the change.
	Overlap time.Duration
	// Rotation asks for a new CA whenever it changes to a value that is not empty.
	Rotation string
}

// Request describes a leaf certificate.
type Request struct {
	CommonName string
	// Groups are what Kubernetes reads from a client's organizations.
	Groups         []string
	DNSNames       []string
	IPs            []netip.Addr
	Server, Client bool
}

// Pair is a certificate and its private key, in PEM.
type Pair struct {
	Cert []byte `json:"cert"`
	Key  []byte `json:"key,omitempty"`
}

// Keyring is a CA and what it has issued. The zero value is an empty one. Every later release must read
// its JSON.
type Keyring struct {
	// Signer has issued the leaves. Without its key, it is rotated.
	Signer Pair `json:"signer"`
	// Successor is a new CA that is trusted and does not sign yet.
	Successor *Pair `json:"successor,omitempty"`
	// Retired is the certificate of an old CA that is still trusted and no longer signs.
	Retired []byte          `json:"retired,omitempty"`
	Leaves  map[string]Pair `json:"leaves,omitempty"`
	// Since is when the present stage of a rotation began.
	Since time.Time `json:"since,omitzero"`
	// Rotation is the last value of Policy.Rotation that was acted on.
	Rotation string `json:"rotation,omitempty"`
}

// Salvage rebuilds a lost Keyring from its published CA bundle and leaves. It lacks the CA's key, so a rotation
// follows. The holders go on trusting each other meanwhile.
func Salvage(bundle []byte, leaves map[string]Pair) Keyring {
	if parse(bundle) == nil {
		return Keyring{}
	}

	return Keyring{Signer: Pair{Cert: bundle}, Leaves: leaves}
}

// Bundle is the certificates of all the CAs to trust. It is never nil, which a Secret would render as null.
func (k Keyring) Bundle() []byte {
	bundle := append([]byte{}, k.Retired...)
	bundle = append(bundle, k.Signer.Cert...)

	if k.Successor != nil {
		bundle = append(bundle, k.Successor.Cert...)
	}

	return bundle
}

// Rotating reports whether more than one CA is trusted.
func (k Keyring) Rotating() bool { return k.Successor != nil || len(k.Retired) > 0 }

// parse returns the last certificate, which in a Bundle is the newest, or nil if there is none.
func parse(certs []byte) (last *x509.Certificate) {
	for block, rest := pem.Decode(certs); block != nil; block, rest = pem.Decode(rest) {
		if cert, err := x509.ParseCertificate(block.Bytes); err == nil {
			last = cert
		}
	}

	return last
}
