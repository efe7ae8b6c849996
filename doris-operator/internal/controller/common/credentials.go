package common

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// StoreCredentials records that a new cluster is closed, and then creates the Secrets with its generated password
// and token.
//
// It must come before every step that uses those values. It must also come before every step that creates a
// StatefulSet or records a size, because the cluster no longer looks new after that.
func StoreCredentials(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if state.credentials.isClosed && state.records[closedRecord] == "" {
		if err := pass.WriteRecords(ctx, map[string]string{closedRecord: "true"}); err != nil {
			return outcome.Outcome{}, err
		}

		// After a record, the pass starts over and comes back here.
		return outcome.Done(), nil
	}

	missing := state.credentials.missing
	if len(missing) == 0 {
		return outcome.Done(), nil
	}

	for _, secret := range missing {
		if err := createSecret(ctx, pass, state.Cluster, secret); err != nil {
			return outcome.Outcome{}, fmt.Errorf("creating Secret %s: %w", secret.name, err)
		}
	}

	// The values in this state may not be the stored ones, so no other step may use them.
	return waitForCache("StoringCredentials", "Secret "+missing[0].name), nil
}

func createSecret(ctx context.Context, pass *component.Pass, cluster nodegroup.Cluster, secret generatedSecret) error {
	if err := pass.Confirm(ctx); err != nil {
		return err
	}

	err := pass.Client.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: cluster.Namespace, Name: secret.name, Labels: cluster.Selector()},
		Data:       map[string][]byte{secret.key: []byte(secret.value)},
	})

	// An earlier pass has created the Secret, and the cache does not show it yet. Its value stays.
	if apierrors.IsAlreadyExists(err) {
		return nil
	}

	if err != nil {
		return err
	}

	pass.Eventf(corev1.EventTypeNormal, "SecretCreated",
		"Secret %s holds the %s. Keep it in backups", secret.name, secret.key)

	return nil
}

// PlanCredentials says which Secrets StoreCredentials would create.
func (s State) PlanCredentials() []string {
	var effects []string
	for _, secret := range s.credentials.missing {
		effects = append(effects, fmt.Sprintf("creates Secret %s, with the %s", secret.name, secret.key))
	}

	return effects
}
