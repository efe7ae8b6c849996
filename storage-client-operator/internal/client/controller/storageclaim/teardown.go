package storageclaim

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

// volumeRetry is how often the volumes are listed while they hold up a deletion. No watch covers them.
const volumeRetry = 10 * time.Second

// awaitNoVolumes is blocked while the claim has volumes or snapshots.
func awaitNoVolumes(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	volumes, err := csi.ListVolumes(ctx, pass.Live)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if remaining := volumes.OfCluster(state.clusterID()).Descriptions(); len(remaining) > 0 {
		const message = "the claim stays for as long as these use it: %s. Delete them"

		return outcome.Blocked("VolumesRemain", message, csi.JoinNames(remaining)).After(volumeRetry), nil
	}

	return outcome.Done(), nil
}

// releaseStorage gives up the claim's storage at the provider, and then deletes its Secrets.
func (o *operator) releaseStorage(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	// A volume may have been created just before the classes were deleted.
	unused, err := awaitNoVolumes(ctx, pass, state)
	if err != nil {
		return outcome.Outcome{}, err
	}
	if !unused.Done() {
		return unused, nil
	}

	revoked, err := o.revoke(ctx, pass, state)
	if err != nil {
		return outcome.Outcome{}, err
	}
	if !revoked.Done() {
		return revoked, nil
	}

	if err := deleteSecrets(ctx, pass, state); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func deleteSecrets(ctx context.Context, pass *component.Pass, state State) error {
	ofClaim := client.MatchingLabels{clusterIDLabel: state.clusterID()}

	var secrets corev1.SecretList
	if err := pass.Live.List(ctx, &secrets, client.InNamespace(state.namespace), ofClaim); err != nil {
		return fmt.Errorf("listing the claim's Secrets: %w", err)
	}

	for i := range secrets.Items {
		if err := pass.Delete(ctx, &secrets.Items[i]); err != nil {
			return err
		}
	}

	return nil
}
