package storageclient

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
)

// readIdentitySecret reads a client's Secret from the API server. If there is none, it returns one without a UID,
// which writeIdentitySecret can create.
func (o *operator) readIdentitySecret(
	ctx context.Context, pass *component.Pass, clientName string,
) (*corev1.Secret, error) {
	key := identity.SecretKey(o.Namespace, clientName)

	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
		Namespace:   key.Namespace,
		Name:        key.Name,
		Annotations: map[string]string{identity.ClientAnnotation: clientName},
	}}

	if err := pass.Live.Get(ctx, key, secret); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading Secret %s: %w", key.Name, err)
	}

	return secret, nil
}

func writeIdentitySecret(
	ctx context.Context, pass *component.Pass, secret *corev1.Secret, updated identity.Identity,
) error {
	secret.Data = updated.SecretData()

	if secret.UID == "" {
		return pass.Client.Create(ctx, secret)
	}

	return pass.Client.Update(ctx, secret)
}
