package etcd

import (
	"context"
	"crypto/x509"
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
	// issuer is the bundle that must vouch for the key pair, if any.
	issuer *v1alpha1.SecretReference
}

// secretUses takes a spec with its defaults filled in.
func secretUses(spec v1alpha1.EtcdSpec) (uses []secretUse) {
	asServer := x509.ExtKeyUsageServerAuth
	asClient := x509.ExtKeyUsageClientAuth
	add := func(at *field.Path, config *v1alpha1.TLSConfig, separateClient bool) {
		uses = append(uses, secretUse{
			SecretReference: config.TLSCASecretRef.SecretReference,
			path:            at.Child("tlsCASecretRef"),
			caKey:           *config.TLSCASecretRef.DataKey,
		})

		server := secretUse{
			SecretReference: config.ServerTLSSecretRef,
			path:            at.Child("serverTLSSecretRef"),
			usages:          []x509.ExtKeyUsage{asServer, asClient},
			issuer:          &config.TLSCASecretRef,
		}

		if !separateClient {
			uses = append(uses, server)
			return
		}

		server.usages = server.usages[:1]
		uses = append(uses, server, secretUse{
			SecretReference: config.ClientTLSSecretRef,
			path:            at.Child("clientTLSSecretRef"),
			usages:          []x509.ExtKeyUsage{asClient},
			issuer:          server.issuer,
		})
	}

	if config := spec.Etcd.ClientURLTLS; config != nil {
		add(etcdPath.Child("clientUrlTls"), config, config.ClientTLSSecretRef.Name != "")
	}

	if config := spec.Etcd.PeerURLTLS; config != nil {
		add(etcdPath.Child("peerUrlTls"), &config.TLSConfig, false)
	}

	if config := spec.Backup.TLS; config != nil && hasStore(spec) {
		uses = append(uses, secretUse{
			SecretReference: config.ServerTLSSecretRef,
			path:            backupPath.Child("tls", "serverTLSSecretRef"),
			usages:          []x509.ExtKeyUsage{asServer},
		})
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

	// Those that the operator has issued are made again if they are deleted.
	return names.Difference(s.issuedNamesInUse())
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

// requireCertificates keeps the pods as they are while a Secret that they mount is broken, since a
// restarted one would not come back.
func requireCertificates(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if problems := s.Secrets.check(s.Design.Spec, s.Now); len(problems) > 0 {
		return outcome.Blocked("InvalidSecret", "%s", describeProblems(problems)), nil
	}

	return outcome.Done(), nil
}
