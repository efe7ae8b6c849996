package pki

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"maps"
	"net"
	"time"
)

// clockSkew is how far a certificate is backdated, for holders whose clocks are behind.
const clockSkew = 10 * time.Minute

// Take returns the Keyring after a step that Next has given. Whatever the step, leaves that are due are renewed too.
func (k Keyring) Take(step Step, policy Policy, now time.Time) (Keyring, error) {
	next, err := k.withCAsAfter(step, policy, now)
	if err != nil {
		return k, err
	}

	// A salvaged CA cannot sign.
	if !next.canSign() {
		return next, nil
	}

	return next.renewed(policy, now)
}

func (k Keyring) withCAsAfter(step Step, policy Policy, now time.Time) (Keyring, error) {
	switch step {
	case None, Renew:
	case Found:
		signer, err := newCA(policy, now)
		if err != nil {
			return k, err
		}

		k = Keyring{Signer: signer, Rotation: policy.Rotation}
	case Introduce:
		successor, err := newCA(policy, now)
		if err != nil {
			return k, err
		}

		k.Successor = &successor
		k.Since = now
		k.Rotation = cmp.Or(policy.Rotation, k.Rotation)
	case Switch:
		k = Keyring{Signer: *k.Successor, Retired: k.Signer.Cert, Since: now, Rotation: k.Rotation}
	case Retire:
		k.Retired = nil
		k.Since = time.Time{}
	}

	return k, nil
}

func (k Keyring) renewed(policy Policy, now time.Time) (Keyring, error) {
	signer, err := tls.X509KeyPair(k.Signer.Cert, k.Signer.Key)
	if err != nil {
		return k, fmt.Errorf("reading the CA: %w", err)
	}

	leaves := map[string]Pair{}
	maps.Copy(leaves, k.Leaves)

	for _, name := range k.due(policy, now) {
		request, wanted := policy.Leaves[name]
		if !wanted {
			delete(leaves, name)
			continue
		}

		leaf := &x509.Certificate{
			Subject:     pkix.Name{CommonName: request.CommonName, Organization: request.Groups},
			DNSNames:    request.DNSNames,
			IPAddresses: request.addresses(),
			KeyUsage:    x509.KeyUsageDigitalSignature,
			ExtKeyUsage: request.usages(),
			NotBefore:   now.Add(-clockSkew),
			NotAfter:    now.Add(min(policy.Validity, signer.Leaf.NotAfter.Sub(now))),
		}

		leaves[name], err = sign(leaf, &signer)
		if err != nil {
			return k, fmt.Errorf("issuing the %s certificate: %w", name, err)
		}
	}

	k.Leaves = leaves

	return k, nil
}

func newCA(policy Policy, now time.Time) (Pair, error) {
	return sign(&x509.Certificate{
		// Some clients pick a CA by its name alone, so no two have the same.
		Subject:               pkix.Name{CommonName: policy.Name, SerialNumber: rand.Text()},
		IsCA:                  true,
		BasicConstraintsValid: true,
		MaxPathLenZero:        true,
		KeyUsage:              x509.KeyUsageCertSign,
		NotBefore:             now.Add(-clockSkew),
		NotAfter:              now.Add(policy.CAValidity),
	}, nil)
}

// sign makes a new key and a certificate for it. With no signer, the certificate is self-signed.
func sign(template *x509.Certificate, signer *tls.Certificate) (Pair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Pair{}, err
	}

	if signer == nil {
		signer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}

	cert, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	if err != nil {
		return Pair{}, err
	}

	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return Pair{}, err
	}

	return Pair{
		Cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}),
		Key:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}),
	}, nil
}

func (r Request) addresses() (ips []net.IP) {
	for _, ip := range r.IPs {
		ips = append(ips, ip.AsSlice())
	}

	return ips
}

func (r Request) usages() (usages []x509.ExtKeyUsage) {
	if r.Server {
		usages = append(usages, x509.ExtKeyUsageServerAuth)
	}

	if r.Client {
		usages = append(usages, x509.ExtKeyUsageClientAuth)
	}

	return usages
}
