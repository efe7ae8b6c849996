package etcd

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// secrets are those of an Etcd's Secrets that exist, by name.
type secrets map[string]*corev1.Secret

// secretUse is one field that names a Secret, and what the Secret must hold.
type secretUse struct {
	corev1.SecretReference
	path *field.Path
	// caKey is set for a CA bundle. Otherwise the Secret holds a key pair, fit for all the usages.
	caKey  string
	usages []x509.ExtKeyUsage
}

// secretUses takes a spec with its defaults filled in.
func secretUses(spec v1alpha1.EtcdSpec) (uses []secretUse) {
	asServer, asClient := x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth
	add := func(at *field.Path, config *v1alpha1.TLSConfig, separateClient bool) {
		uses = append(uses, secretUse{SecretReference: config.TLSCASecretRef.SecretReference, path: at.Child("tlsCASecretRef"), caKey: *config.TLSCASecretRef.DataKey})
		server := secretUse{SecretReference: config.ServerTLSSecretRef, path: at.Child("serverTLSSecretRef"), usages: []x509.ExtKeyUsage{asServer, asClient}}
		if !separateClient {
			uses = append(uses, server)
			return
		}
		server.usages = server.usages[:1]
		uses = append(uses, server, secretUse{SecretReference: config.ClientTLSSecretRef, path: at.Child("clientTLSSecretRef"), usages: []x509.ExtKeyUsage{asClient}})
	}
	if config := spec.Etcd.ClientURLTLS; config != nil {
		add(etcdPath.Child("clientUrlTls"), config, config.ClientTLSSecretRef.Name != "")
	}
	if config := spec.Etcd.PeerURLTLS; config != nil {
		add(etcdPath.Child("peerUrlTls"), &config.TLSConfig, false)
	}
	if config := spec.Backup.TLS; config != nil && hasStore(spec) {
		uses = append(uses, secretUse{SecretReference: config.ServerTLSSecretRef, path: backupPath.Child("tls", "serverTLSSecretRef"), usages: []x509.ExtKeyUsage{asServer}})
	}
	return uses
}

// secretNames are all the Secrets that a spec refers to.
func secretNames(spec v1alpha1.EtcdSpec) sets.Set[string] {
	names := sets.New[string]()
	for _, use := range secretUses(spec.WithDefaults()) {
		names.Insert(use.Name)
	}
	if config := spec.Backup.TLS; config != nil {
		names.Insert(config.TLSCASecretRef.Name, config.ServerTLSSecretRef.Name, config.ClientTLSSecretRef.Name)
	}
	if store := spec.Backup.Store; store != nil && store.SecretRef != nil {
		names.Insert(store.SecretRef.Name)
	}
	return names.Delete("")
}

// secretsInUse are those of the accepted spec, and those that pods of an earlier one still mount.
func (s State) secretsInUse() sets.Set[string] {
	names := sets.New[string]()
	if s.Accepted != nil {
		names = secretNames(s.Accepted.Spec)
	}
	for _, pod := range s.Workload.Pods {
		for _, volume := range pod.Spec.Volumes {
			if volume.Secret != nil && slices.Contains(ownVolumes, volume.Name) {
				names.Insert(volume.Secret.SecretName)
			}
		}
	}
	return names
}

func (s State) secretsOfInterest() sets.Set[string] {
	return s.secretsInUse().Union(secretNames(s.Etcd.Spec))
}

// readSecrets reads in the Etcd's own namespace only, whatever a reference says.
func readSecrets(ctx context.Context, view *component.View, namespace string, names sets.Set[string]) (secrets, error) {
	found := secrets{}
	for name := range names {
		secret := &corev1.Secret{}
		if err := view.Reference(ctx, client.ObjectKey{Namespace: namespace, Name: name}, secret); err == nil {
			found[name] = secret
		} else if !apierrors.IsNotFound(err) {
			return nil, fmt.Errorf("reading Secret %s: %w", name, err)
		}
	}
	return found, nil
}

// check finds the Secrets of a spec that etcd could not start with.
func (s secrets) check(spec v1alpha1.EtcdSpec) (problems field.ErrorList) {
	for _, use := range secretUses(spec) {
		if use.Name == "" {
			problems = append(problems, problem(use.path.Child("name"), "is missing; name a Secret"))
		} else if secret := s[use.Name]; secret == nil {
			missing := problem(use.path, "Secret %s was not found; create it in the Etcd's namespace", use.Name)
			missing.Type = field.ErrorTypeNotFound
			problems = append(problems, missing)
		} else if err := use.check(secret.Data); err != nil {
			problems = append(problems, problem(use.path, "Secret %s %v", use.Name, err))
		}
	}
	return problems
}

func (u secretUse) check(data map[string][]byte) error {
	if u.caKey != "" {
		if len(data[u.caKey]) == 0 {
			return fmt.Errorf("has no key %s; add it, or set dataKey to one of %v", u.caKey, sets.List(sets.KeySet(data)))
		} else if !x509.NewCertPool().AppendCertsFromPEM(data[u.caKey]) {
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
	if err != nil {
		// The cause can quote parts of the data, so it is left out.
		return fmt.Errorf("does not hold a PEM certificate in %s and its private key in %s; correct them", corev1.TLSCertKey, corev1.TLSPrivateKeyKey)
	}
	return u.checkUsages(pair.Leaf)
}

func (u secretUse) checkUsages(cert *x509.Certificate) error {
	unrestricted := len(cert.ExtKeyUsage) == 0 || slices.Contains(cert.ExtKeyUsage, x509.ExtKeyUsageAny)
	for _, usage := range u.usages {
		switch serves := usage == x509.ExtKeyUsageServerAuth; {
		case serves && len(cert.DNSNames)+len(cert.IPAddresses) == 0:
			return errors.New("holds a certificate with no subject alternative name; issue it for the cluster's Service")
		case unrestricted || slices.Contains(cert.ExtKeyUsage, usage):
		case serves:
			return errors.New("holds a certificate that is not for servers; issue it with the usage serverAuth")
		case len(u.usages) > 1:
			return errors.New("holds a certificate that is not for clients too; issue it with the usage clientAuth as well")
		default:
			return errors.New("holds a certificate that is not for clients; issue it with the usage clientAuth")
		}
	}
	return nil
}

func (s secrets) trustChecksum(spec v1alpha1.EtcdSpec) string {
	var bundles []byte
	for _, use := range secretUses(spec) {
		if secret := s[use.Name]; secret != nil && use.caKey != "" {
			bundles = fmt.Appendf(bundles, "%s\x00", secret.Data[use.caKey])
		}
	}
	if bundles == nil {
		return ""
	}
	sum := sha256.Sum256(bundles)
	return hex.EncodeToString(sum[:])
}

// requireCertificates keeps the pods as they are while a Secret that they mount is broken, since a
// restarted one would not come back.
func requireCertificates(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if problems := s.Secrets.check(s.Design.Spec); len(problems) > 0 {
		return outcome.Blocked("InvalidSecret", "%s", describeProblems(problems)), nil
	}
	return outcome.Done(), nil
}
