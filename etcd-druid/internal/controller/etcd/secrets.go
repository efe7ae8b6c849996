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
)

// secrets are those of an Etcd's Secrets that exist, by name.
type secrets map[string]*corev1.Secret

// secretUse is one field that names a TLS Secret, and what that Secret must hold.
type secretUse struct {
	corev1.SecretReference
	path *field.Path

	// caKey is set for a CA bundle. The remaining fields are for a key pair.
	caKey string
	// usages are all that the certificate must allow.
	usages []x509.ExtKeyUsage
	// issuer is the CA bundle that must have signed the certificate, if any.
	issuer *v1alpha1.SecretReference
}

// secretUses returns the TLS Secrets that the pods mount. The spec must have its defaults filled in.
func secretUses(spec v1alpha1.EtcdSpec) []secretUse {
	var uses []secretUse

	if config := spec.Etcd.ClientURLTLS; config != nil {
		uses = append(uses, clientPortSecrets(config)...)
	}

	if config := spec.Etcd.PeerURLTLS; config != nil {
		uses = append(uses, peerPortSecrets(&config.TLSConfig)...)
	}

	if config := spec.Backup.TLS; config != nil && hasStore(spec) {
		uses = append(uses, secretUse{
			SecretReference: config.ServerTLSSecretRef,
			path:            backupPath.Child("tls", "serverTLSSecretRef"),
			usages:          []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		})
	}

	return uses
}

func clientPortSecrets(config *v1alpha1.TLSConfig) []secretUse {
	at := etcdPath.Child("clientUrlTls")

	// Without a client certificate, the operator and the agents present the server's.
	if config.ClientTLSSecretRef.Name == "" {
		return []secretUse{
			caUse(at, config),
			serverUse(at, config, x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth),
		}
	}

	clientUse := secretUse{
		SecretReference: config.ClientTLSSecretRef,
		path:            at.Child("clientTLSSecretRef"),
		usages:          []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
		issuer:          &config.TLSCASecretRef,
	}

	return []secretUse{caUse(at, config), serverUse(at, config, x509.ExtKeyUsageServerAuth), clientUse}
}

// peerPortSecrets has no client certificate, because peers call each other with their server certificates.
func peerPortSecrets(config *v1alpha1.TLSConfig) []secretUse {
	at := etcdPath.Child("peerUrlTls")

	return []secretUse{
		caUse(at, config),
		serverUse(at, config, x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth),
	}
}

func caUse(at *field.Path, config *v1alpha1.TLSConfig) secretUse {
	return secretUse{
		SecretReference: config.TLSCASecretRef.SecretReference,
		path:            at.Child("tlsCASecretRef"),
		caKey:           *config.TLSCASecretRef.DataKey,
	}
}

func serverUse(at *field.Path, config *v1alpha1.TLSConfig, usages ...x509.ExtKeyUsage) secretUse {
	return secretUse{
		SecretReference: config.ServerTLSSecretRef,
		path:            at.Child("serverTLSSecretRef"),
		usages:          usages,
		issuer:          &config.TLSCASecretRef,
	}
}

// secretNames returns all the Secrets that a spec refers to.
func secretNames(spec v1alpha1.EtcdSpec) sets.Set[string] {
	names := sets.New[string]()

	for _, use := range secretUses(spec.WithDefaults()) {
		names.Insert(use.Name)
	}

	if config := spec.Backup.TLS; config != nil {
		names.Insert(config.TLSCASecretRef.Name, config.ServerTLSSecretRef.Name, config.ClientTLSSecretRef.Name)
	}

	if storeSpec := spec.Backup.Store; storeSpec != nil && storeSpec.SecretRef != nil {
		names.Insert(storeSpec.SecretRef.Name)
	}

	names.Delete("")

	return names
}

// secretsInUse returns the user's Secrets that the accepted spec names, or that pods of an earlier spec still mount.
func (s State) secretsInUse() sets.Set[string] {
	names := sets.New[string]()
	if s.Accepted != nil {
		names = secretNames(s.Accepted.Spec)
	}

	for _, pod := range s.Workload.Pods {
		for _, volume := range pod.Spec.Volumes {
			if volume.Secret != nil && slices.Contains(operatorVolumes, volume.Name) {
				names.Insert(volume.Secret.SecretName)
			}
		}
	}

	// Issued Secrets need no protection, because the operator creates them again if they are deleted.
	return names.Difference(sets.KeySet(s.issuedSecrets()))
}

// secretsInUseOrInSpec adds the Secrets of an edit that has not been accepted.
func (s State) secretsInUseOrInSpec() sets.Set[string] {
	return s.secretsInUse().Union(secretNames(s.Etcd.Spec))
}

// readSecrets reads only in the given namespace, whatever namespace a reference names.
func readSecrets(ctx context.Context, view *component.View, namespace string, names sets.Set[string]) (secrets, error) {
	found := secrets{}

	for name := range names {
		secret := &corev1.Secret{}

		err := view.Reference(ctx, client.ObjectKey{Namespace: namespace, Name: name}, secret)
		if apierrors.IsNotFound(err) {
			continue
		}

		if err != nil {
			return nil, fmt.Errorf("reading Secret %s: %w", name, err)
		}

		found[name] = secret
	}

	return found, nil
}
