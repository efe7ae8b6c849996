package webhooks

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/pki"
)

const (
	keyringKey  = "keyring.json"
	servingLeaf = "webhooks"
	day         = 24 * time.Hour
)

func policyFor(request pki.Request) pki.Policy {
	return pki.Policy{
		Name:       "quartet-webhooks",
		Leaves:     map[string]pki.Request{servingLeaf: request},
		Validity:   90 * day,
		CAValidity: 5 * 365 * day,
		// A replica whose watch has stalled still reads the Secret at each resync, so this leaves it ten chances.
		Overlap: 10 * resync,
	}
}

// readSecret creates the Secret empty if it is missing, so that the keys are always written under a version check.
func (k *keeper) readSecret(ctx context.Context, owner client.Object) (*corev1.Secret, error) {
	secret := &corev1.Secret{}

	err := k.client.Get(ctx, k.Secret, secret)
	if apierrors.IsNotFound(err) {
		if err := k.createSecret(ctx, owner); err != nil {
			return nil, fmt.Errorf("creating Secret %s: %w", k.Secret, err)
		}

		err = k.client.Get(ctx, k.Secret, secret)
	}
	if err != nil {
		return nil, fmt.Errorf("reading Secret %s: %w", k.Secret, err)
	}

	return secret, nil
}

// createSecret makes the webhook configuration the owner, so that the Secret is deleted with the Helm release.
func (k *keeper) createSecret(ctx context.Context, owner client.Object) error {
	reference := metav1ac.OwnerReference().
		WithAPIVersion(admissionregistrationv1.SchemeGroupVersion.String()).
		WithKind(kindOf(owner)).
		WithName(owner.GetName()).
		WithUID(owner.GetUID())

	// RBAC can limit creation to one name only when the request is an apply.
	return k.client.Apply(ctx, corev1ac.Secret(k.Secret.Name, k.Secret.Namespace).WithOwnerReferences(reference))
}

// writeKeys fails if another replica has written first.
func (k *keeper) writeKeys(ctx context.Context, secret *corev1.Secret, keys pki.Keyring) error {
	encoded, err := json.Marshal(keys)
	if err != nil {
		return err
	}

	changed := secret.DeepCopy()
	if changed.Data == nil {
		changed.Data = map[string][]byte{}
	}

	changed.Data[keyringKey] = encoded

	patch := client.MergeFromWithOptions(secret, client.MergeFromWithOptimisticLock{})
	if err := k.client.Patch(ctx, changed, patch); err != nil {
		return fmt.Errorf("writing Secret %s: %w", k.Secret, err)
	}

	return nil
}

// keysIn returns the stored keys. If those are gone or damaged, the ones in use stay trusted while a new
// CA takes their place.
func keysIn(secret *corev1.Secret, inUse pki.Keyring) pki.Keyring {
	var keys pki.Keyring
	if json.Unmarshal(secret.Data[keyringKey], &keys) == nil && isWhole(keys) {
		return keys
	}

	return pki.Salvage(inUse.Bundle(), inUse.Leaves)
}

func isWhole(keys pki.Keyring) bool {
	pairs := []pki.Pair{keys.Leaves[servingLeaf]}
	if len(keys.Signer.Key) > 0 {
		pairs = append(pairs, keys.Signer)
	}

	if keys.Successor != nil {
		pairs = append(pairs, *keys.Successor)
	}

	for _, pair := range pairs {
		if _, err := tls.X509KeyPair(pair.Cert, pair.Key); err != nil {
			return false
		}
	}

	return true
}
