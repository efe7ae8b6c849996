package etcd

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// check finds the Secrets of a spec that etcd could not start with.
func (s secrets) check(spec v1alpha1.EtcdSpec, now time.Time) (problems field.ErrorList) {
	for _, use := range secretUses(spec) {
		if use.Name == "" {
			problems = append(problems, problem(use.path.Child("name"), "is missing; name a Secret"))
		} else if secret := s[use.Name]; secret == nil {
			missing := problem(use.path, "Secret %s was not found; create it in the Etcd's namespace", use.Name)
			missing.Type = field.ErrorTypeNotFound
			problems = append(problems, missing)
		} else if err := use.check(secret.Data, s.bundle(use.issuer), now); err != nil {
			problems = append(problems, problem(use.path, "Secret %s %v", use.Name, err))
		}
	}

	return problems
}

func (u secretUse) check(data map[string][]byte, issuers *x509.CertPool, now time.Time) error {
	if u.caKey != "" {
		if len(data[u.caKey]) == 0 {
			return fmt.Errorf(
				"has no key %s; add it, or set dataKey to one of %v", u.caKey, sets.List(sets.KeySet(data)))
		}

		if !x509.NewCertPool().AppendCertsFromPEM(data[u.caKey]) {
			return fmt.Errorf("has no PEM certificate under %s; put the CA's there", u.caKey)
		}

		return nil
	}

	for _, key := range []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey} {
		if len(data[key]) == 0 {
			return fmt.Errorf("has no key %s; add it", key)
		}
	}

	pair, err := tls.X509KeyPair(data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey])
	if err != nil && strings.Contains(err.Error(), "does not match") {
		return fmt.Errorf(
			"holds a key in %s that does not match the certificate in %s; put the pair together again",
			corev1.TLSPrivateKeyKey, corev1.TLSCertKey)
	}

	if err != nil {
		// The cause can quote parts of the data, so it is left out.
		return fmt.Errorf(
			"does not hold a PEM certificate in %s and its private key in %s; correct them",
			corev1.TLSCertKey, corev1.TLSPrivateKeyKey)
	}

	return cmp.Or(u.checkUsages(pair.Leaf), u.checkTrust(pair, issuers, now))
}

// bundle is nil if the CA's Secret has a problem of its own.
func (s secrets) bundle(ref *v1alpha1.SecretReference) *x509.CertPool {
	pool := x509.NewCertPool()
	if ref == nil || s[ref.Name] == nil || !pool.AppendCertsFromPEM(s[ref.Name].Data[*ref.DataKey]) {
		return nil
	}

	return pool
}

func (u secretUse) checkTrust(pair tls.Certificate, issuers *x509.CertPool, now time.Time) error {
	leaf := pair.Leaf
	if now.After(leaf.NotAfter) {
		return fmt.Errorf("holds a certificate that expired at %s; renew it", leaf.NotAfter.UTC().Format(time.RFC3339))
	}
	if now.Before(leaf.NotBefore) {
		return fmt.Errorf(
			"holds a certificate that is not valid before %s; check the issuer's clock",
			leaf.NotBefore.UTC().Format(time.RFC3339))
	}

	if issuers == nil {
		return nil
	}

	options := x509.VerifyOptions{
		Roots:         issuers,
		Intermediates: x509.NewCertPool(),
		CurrentTime:   now,
		KeyUsages:     []x509.ExtKeyUsage{x509.ExtKeyUsageAny},
	}

	for _, der := range pair.Certificate[1:] {
		if cert, err := x509.ParseCertificate(der); err == nil {
			options.Intermediates.AddCert(cert)
		}
	}

	_, err := pair.Leaf.Verify(options)
	invalid, is := errors.AsType[x509.CertificateInvalidError](err)
	if is && invalid.Reason == x509.Expired {
		return fmt.Errorf(
			"holds a certificate whose CA expired at %s; replace both",
			invalid.Cert.NotAfter.UTC().Format(time.RFC3339))
	}

	if err != nil {
		return fmt.Errorf(
			"holds a certificate that no CA in Secret %s has signed; issue it from one of those, or add its CA there",
			u.issuer.Name)
	}

	return nil
}

func (u secretUse) checkUsages(cert *x509.Certificate) error {
	unrestricted := len(cert.ExtKeyUsage) == 0 || slices.Contains(cert.ExtKeyUsage, x509.ExtKeyUsageAny)
	for _, usage := range u.usages {
		serves := usage == x509.ExtKeyUsageServerAuth
		switch {
		case serves && len(cert.DNSNames)+len(cert.IPAddresses) == 0:
			return errors.New(
				"holds a certificate with no subject alternative name; issue it for the cluster's Service")
		case unrestricted || slices.Contains(cert.ExtKeyUsage, usage):
		case serves:
			return errors.New("holds a certificate that is not for servers; issue it with the usage serverAuth")
		case len(u.usages) > 1:
			return errors.New(
				"holds a certificate that is not for clients too; issue it with the usage clientAuth as well")
		default:
			return errors.New("holds a certificate that is not for clients; issue it with the usage clientAuth")
		}
	}

	return nil
}
