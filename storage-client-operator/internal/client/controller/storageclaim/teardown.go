package storageclaim

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
)

func awaitVolumes(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	users, err := csi.Users(ctx, pass.Live)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if own := users[csi.Hash(s.claim.Name)]; len(own) > 0 {
		const remedy = "the claim stays for as long as these use it: %s. Delete them"
		return outcome.Blocked("VolumesRemain", remedy, csi.JoinNames(own)).After(10 * time.Second), nil
	}

	return outcome.Done(), nil
}

func (o *operator) giveBack(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if result, err := awaitVolumes(ctx, pass, s); err != nil || !result.Done() {
		return result, err
	}

	if result, err := o.revoke(ctx, pass, s); err != nil || !result.Done() {
		return result, err
	}

	var secrets corev1.SecretList
	err := pass.Live.List(ctx, &secrets, client.InNamespace(s.namespace), client.MatchingLabels{clusterIDLabel: csi.Hash(s.claim.Name)})
	for i := range secrets.Items {
		err = errors.Join(err, pass.Delete(ctx, &secrets.Items[i]))
	}

	return outcome.Outcome{}, err
}

// revoke reads the client anew, since its consent may have been withdrawn.
func (o *operator) revoke(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if !s.identity.Acknowledged || identity.ClientNameOf(s.claim) == "" {
		return outcome.Done(), nil
	}

	owner := &ocs.StorageClient{}
	if err := pass.Live.Get(ctx, client.ObjectKey{Name: s.clientName}, owner); client.IgnoreNotFound(err) != nil {
		return outcome.Outcome{}, fmt.Errorf("reading the claim's client: %w", err)
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	if identity.IsAbandoned(owner) || identity.IsAbandoned(s.claim) {
		return outcome.Done(), nil
	}

	result := o.Remote.Revoke(ctx, s.request(), identity.ConsentOf(s.claim) || identity.ConsentOf(owner))
	if owner.DeletionTimestamp != nil {
		return identity.AddDeletionAdvice(result, "StorageClient "+owner.Name), nil
	}

	return identity.AddDeletionAdvice(result, "StorageClaim "+s.claim.Name), nil
}
