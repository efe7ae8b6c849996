package hosted

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const recheckDeletionAfter = 2 * time.Second

// OutlivesNamespace implements provider.Provider. The control plane has a namespace of its own.
func (s State) OutlivesNamespace() bool {
	return true
}

// Remove implements provider.Provider. It deletes the copy of the keys, and the namespace with its volumes. Backups
// stay in their store.
func (s State) Remove(ctx context.Context, pass *component.Pass) (outcome.Outcome, error) {
	if err := s.removeKeyringCopy(ctx, pass); err != nil {
		return outcome.Outcome{}, err
	}

	namespace := &corev1.Namespace{}

	err := pass.Live.Get(ctx, client.ObjectKey{Name: s.ownNamespace}, namespace)
	if apierrors.IsNotFound(err) {
		return outcome.Done(), nil
	}

	if err != nil {
		return outcome.Outcome{}, fmt.Errorf("reading namespace %s: %w", s.ownNamespace, err)
	}

	// A namespace of that name without the label is somebody else's.
	if namespace.Labels[provider.IDLabel] != s.ID {
		return outcome.Done(), nil
	}

	if namespace.DeletionTimestamp == nil {
		if err := pass.Delete(ctx, namespace); err != nil {
			return outcome.Outcome{}, err
		}
	}

	waiting := outcome.Waiting("ClusterDeleting", "waiting for namespace %s to go", s.ownNamespace)

	return waiting.After(recheckDeletionAfter), nil
}

func (s State) removeKeyringCopy(ctx context.Context, pass *component.Pass) error {
	keyringCopy, err := s.readKeyringCopy(ctx, pass.Live)
	if err != nil {
		return err
	}

	if keyringCopy == nil {
		return nil
	}

	return pass.Delete(ctx, keyringCopy)
}
