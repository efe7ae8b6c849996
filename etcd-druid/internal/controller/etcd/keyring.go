package etcd

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pki"
)

// keyringSecretType marks the Secret that holds the operator's CAs and all that they have issued, as one
// pki.Keyring for each CA.
//
// One write changes all of it, and the Secrets that others read are rendered from it. Like the volumes, it has no
// owner and outlives the Etcd, so that clients stay trusted.
const keyringSecretType corev1.SecretType = "etcd.quartet.dev/keyring"

// keyring is the observed content of that Secret.
type keyring struct {
	// Secret is nil if there is none.
	Secret *corev1.Secret
	// Rings has an entry for each CA that is in use.
	Rings map[string]pki.Keyring
	// Problem is why the Secret cannot be used, or outcome.Done() if it can.
	Problem outcome.Outcome
}

func readKeyring(ctx context.Context, view *component.View, state State) (keyring, error) {
	name := state.Desired.keyringName()
	inUse := state.issuingCAsInUse()
	found := keyring{Rings: map[string]pki.Keyring{}}

	secret := &corev1.Secret{}
	err := view.Reference(ctx, state.Desired.key(name), secret)

	switch {
	case apierrors.IsNotFound(err):
		// Each CA is recovered from its issued Secrets, or created.
	case err != nil:
		return keyring{}, fmt.Errorf("reading Secret %s: %w", name, err)
	case secret.Type == keyringSecretType:
		found.Secret = secret
	case len(inUse) > 0:
		found.Problem = outcome.Blocked("NameTaken",
			"the certificates that the operator issues need the name of Secret %s, "+
				"which the operator did not create. Rename that Secret", name)
	}

	for _, ca := range inUse {
		ring, err := found.decodeRing(ca)
		if err != nil {
			found.Problem = outcome.Blocked("KeyringDamaged",
				"key %s of Secret %s has been damaged. Delete the Secret, and a new CA is rotated in", ca, name)
		}

		if ring != nil {
			found.Rings[ca] = *ring
			continue
		}

		found.Rings[ca], err = recoverRing(ctx, view, state.Desired, ca)
		if err != nil {
			return keyring{}, err
		}
	}

	return found, nil
}

// decodeRing returns nil if the Secret holds nothing for that CA.
func (k keyring) decodeRing(ca string) (*pki.Keyring, error) {
	if k.Secret == nil || k.Secret.Data[ca] == nil {
		return nil, nil
	}

	var ring pki.Keyring
	if err := json.Unmarshal(k.Secret.Data[ca], &ring); err != nil {
		return nil, err
	}

	return &ring, nil
}

// recoverRing rebuilds what it can from the issued Secrets, so that members and clients keep trusting each other
// after the keyring has been lost. The CA's private key cannot be recovered.
func recoverRing(ctx context.Context, cache client.Reader, desired desiredCluster, ca string) (pki.Keyring, error) {
	var bundle []byte

	pairs := map[string]pki.Pair{}

	for _, certificate := range certificatesByCA[ca] {
		name := desired.issuedSecretName(certificate)
		secret := &corev1.Secret{}

		err := cache.Get(ctx, desired.key(name), secret)
		if apierrors.IsNotFound(err) {
			continue
		}

		if err != nil {
			return pki.Keyring{}, fmt.Errorf("reading Secret %s: %w", name, err)
		}

		if secret.Labels[operator.PartOfLabel] != desired.Name {
			continue
		}

		bundle = secret.Data[caFile]
		pairs[certificate] = pki.Pair{Cert: secret.Data[corev1.TLSCertKey], Key: secret.Data[corev1.TLSPrivateKeyKey]}
	}

	return pki.Salvage(bundle, pairs), nil
}

// needsCleanup reports whether the Secret holds other CAs than those in use, or has an owner.
func (k keyring) needsCleanup() bool {
	if k.Secret == nil {
		return false
	}

	return len(k.Secret.Data) != len(k.Rings) || len(k.Secret.OwnerReferences) > 0
}
