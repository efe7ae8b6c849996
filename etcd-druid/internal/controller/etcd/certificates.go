package etcd

import (
	"context"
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
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonInvalidSecret = "InvalidSecret"

// requireValidCertificates keeps the pods as they are while a Secret that they mount is broken. A pod that restarted
// would not come back.
func requireValidCertificates(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if problems := state.certificateProblems(); len(problems) > 0 {
		return outcome.Blocked(reasonInvalidSecret, "%s", invalid.Describe(problems)), nil
	}

	return outcome.Done(), nil
}

// certificateProblems checks the Secrets of the accepted spec.
func (s State) certificateProblems() field.ErrorList {
	return s.Secrets.checkCertificates(s.Desired.Spec, s.Now)
}

// checkCertificates finds the Secrets of a spec that etcd could not start with.
func (s secrets) checkCertificates(spec v1alpha1.EtcdSpec, now time.Time) field.ErrorList {
	var problems field.ErrorList

	for _, use := range secretUses(spec) {
		if problem := s.checkUse(use, now); problem != nil {
			problems = append(problems, problem)
		}
	}

	return problems
}

func (s secrets) checkUse(use secretUse, now time.Time) *field.Error {
	if use.Name == "" {
		return invalid.Field(use.path.Child("name"), "is missing; name a Secret")
	}

	secret := s[use.Name]
	if secret == nil {
		missing := invalid.Field(use.path, "Secret %s was not found; create it in the Etcd's namespace", use.Name)
		missing.Type = field.ErrorTypeNotFound

		return missing
	}

	if err := s.checkContent(use, secret.Data, now); err != nil {
		return invalid.Field(use.path, "Secret %s %v", use.Name, err)
	}

	return nil
}

// checkContent returns an error that completes the sentence "Secret NAME ...".
func (s secrets) checkContent(use secretUse, data map[string][]byte, now time.Time) error {
	if use.caKey != "" {
		return checkCABundle(data, use.caKey)
	}

	pair, err := parseKeyPair(data)
	if err != nil {
		return err
	}

	if err := checkUsages(pair.Leaf, use.usages); err != nil {
		return err
	}

	if err := checkValidity(pair.Leaf, now); err != nil {
		return err
	}

	return s.checkIssuer(pair, use.issuer, now)
}

func checkCABundle(data map[string][]byte, key string) error {
	if len(data[key]) == 0 {
		return fmt.Errorf("has no key %s; add it, or set dataKey to one of %v", key, sets.List(sets.KeySet(data)))
	}

	if parseCABundle(data[key]) == nil {
		return fmt.Errorf("has no PEM certificate under %s; put the CA's there", key)
	}

	return nil
}

// parseCABundle returns nil if the bundle holds no certificate.
func parseCABundle(bundle []byte) *x509.CertPool {
	pool := x509.NewCertPool()

	hasCertificate := pool.AppendCertsFromPEM(bundle)
	if !hasCertificate {
		return nil
	}

	return pool
}

// parseKeyPair reads a Secret's certificate and key. Its errors leave out the parser's, which can quote the key.
func parseKeyPair(data map[string][]byte) (tls.Certificate, error) {
	for _, key := range []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey} {
		if len(data[key]) == 0 {
			return tls.Certificate{}, fmt.Errorf("has no key %s; add it", key)
		}
	}

	pair, err := tls.X509KeyPair(data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey])

	switch {
	case err == nil:
		return pair, nil
	case strings.Contains(err.Error(), "does not match"):
		return tls.Certificate{}, fmt.Errorf(
			"holds a key in %s that does not match the certificate in %s; put the pair together again",
			corev1.TLSPrivateKeyKey, corev1.TLSCertKey)
	default:
		return tls.Certificate{}, fmt.Errorf(
			"does not hold a PEM certificate in %s and its private key in %s; correct them",
			corev1.TLSCertKey, corev1.TLSPrivateKeyKey)
	}
}

func checkUsages(cert *x509.Certificate, usages []x509.ExtKeyUsage) error {
	isForServer := slices.Contains(usages, x509.ExtKeyUsageServerAuth)
	isForClient := slices.Contains(usages, x509.ExtKeyUsageClientAuth)

	hasNames := len(cert.DNSNames) > 0 || len(cert.IPAddresses) > 0
	lacksClientAuth := isForClient && !allowsUsage(cert, x509.ExtKeyUsageClientAuth)

	switch {
	case isForServer && !hasNames:
		return errors.New("holds a certificate with no subject alternative name; issue it for the cluster's Service")
	case isForServer && !allowsUsage(cert, x509.ExtKeyUsageServerAuth):
		return errors.New("holds a certificate that is not for servers; issue it with the usage serverAuth")
	case isForServer && lacksClientAuth:
		return errors.New("holds a certificate that is not for clients too; issue it with the usage clientAuth as well")
	case lacksClientAuth:
		return errors.New("holds a certificate that is not for clients; issue it with the usage clientAuth")
	default:
		return nil
	}
}

func allowsUsage(cert *x509.Certificate, usage x509.ExtKeyUsage) bool {
	isUnrestricted := len(cert.ExtKeyUsage) == 0 || slices.Contains(cert.ExtKeyUsage, x509.ExtKeyUsageAny)

	return isUnrestricted || slices.Contains(cert.ExtKeyUsage, usage)
}

func checkValidity(cert *x509.Certificate, now time.Time) error {
	if now.After(cert.NotAfter) {
		return fmt.Errorf("holds a certificate that expired at %s; renew it", formatTime(cert.NotAfter))
	}

	if now.Before(cert.NotBefore) {
		return fmt.Errorf(
			"holds a certificate that is not valid before %s; check the issuer's clock", formatTime(cert.NotBefore))
	}

	return nil
}

// checkIssuer checks that a CA in the issuer's Secret has signed the certificate. It does not report a missing or
// broken CA, because checkUse does that for the CA's own Secret.
func (s secrets) checkIssuer(pair tls.Certificate, issuer *v1alpha1.SecretReference, now time.Time) error {
	if issuer == nil || s[issuer.Name] == nil {
		return nil
	}

	roots := parseCABundle(s[issuer.Name].Data[*issuer.DataKey])
	if roots == nil {
		return nil
	}

	_, err := pair.Leaf.Verify(x509.VerifyOptions{
		Roots:         roots,
		Intermediates: intermediatesOf(pair),
		CurrentTime:   now,
		KeyUsages:     []x509.ExtKeyUsage{x509.ExtKeyUsageAny},
	})
	if err == nil {
		return nil
	}

	if fault, isInvalid := errors.AsType[x509.CertificateInvalidError](err); isInvalid && fault.Reason == x509.Expired {
		return fmt.Errorf("holds a certificate whose CA expired at %s; replace both", formatTime(fault.Cert.NotAfter))
	}

	return fmt.Errorf(
		"holds a certificate that no CA in Secret %s has signed; issue it from one of those, or add its CA there",
		issuer.Name)
}

func intermediatesOf(pair tls.Certificate) *x509.CertPool {
	pool := x509.NewCertPool()

	// The first certificate of a chain is the leaf.
	for _, der := range pair.Certificate[1:] {
		if cert, err := x509.ParseCertificate(der); err == nil {
			pool.AddCert(cert)
		}
	}

	return pool
}

func formatTime(moment time.Time) string {
	return moment.UTC().Format(time.RFC3339)
}
