package component

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/pods"
)

// PresentPullSecrets returns those of the names that exist in the namespace. Kubernetes gives a pod the pull secrets
// of its ServiceAccount only if the pod names none, so naming a missing Secret would take working ones away.
// Secrets must be among the definition's References.
func (v *View) PresentPullSecrets(
	ctx context.Context, namespace string, names pods.PullSecrets,
) (pods.PullSecrets, error) {
	if v.Mode == Rendering {
		return names, nil
	}

	var present pods.PullSecrets

	for _, name := range names {
		err := v.Reference(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &corev1.Secret{})
		if apierrors.IsNotFound(err) {
			continue
		}

		if err != nil {
			return nil, fmt.Errorf("reading pull secret %s: %w", name, err)
		}

		present = append(present, name)
	}

	return present, nil
}
