package clustermanager

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const retryRevocationAfter = 5 * time.Second

// ReadCredentials returns what it takes to administer the cluster that a ClusterManager describes.
func ReadCredentials(
	ctx context.Context, live client.Reader, manager *clusterv1.ClusterManager,
) (access.Credentials, error) {
	if manager.Spec.Provider == clusterv1.ProviderHosted {
		return hosted.ReadCredentials(ctx, live, provider.ClusterID(manager, seal.UnverifiedGrant(manager)))
	}

	return capi.ReadCredentials(ctx, live, client.ObjectKeyFromObject(manager))
}

// userToRevoke returns the owner if an administrator has revoked their access, and otherwise "".
func (s State) userToRevoke() string {
	if s.manager.Annotations[clusterv1.RevokeAnnotation] != "true" {
		return ""
	}

	return s.grant.Requester
}

// revokedUser returns the user whose rights have been removed in the cluster, or "".
func (s State) revokedUser() string {
	return s.manager.Annotations[clusterv1.RevokedAnnotation]
}

func revokeAccess(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if !state.recordFormats.Done() {
		return state.recordFormats, nil
	}

	user := state.userToRevoke()
	if user == state.revokedUser() {
		return outcome.Done(), nil
	}

	if user != "" {
		if err := pass.Confirm(ctx); err != nil {
			return outcome.Outcome{}, err
		}

		if err := removeRights(ctx, pass.Live, state.manager, user); err != nil {
			waiting := outcome.Waiting("RevokingAccess",
				"cannot remove the rights of %s in the cluster yet: %s", user, access.StableMessage(err))

			return waiting.After(retryRevocationAfter), nil
		}

		pass.Eventf(corev1.EventTypeNormal, "AccessRevoked", "%s has no rights in the cluster any more", user)
	}

	// Without a user, this removes the record. The owner's next kubeconfig then brings their rights back.
	if err := pass.Record(ctx, map[string]string{clusterv1.RevokedAnnotation: user}); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func removeRights(ctx context.Context, live client.Reader, manager *clusterv1.ClusterManager, user string) error {
	credentials, err := ReadCredentials(ctx, live, manager)
	if err != nil {
		return err
	}

	return credentials.Revoke(ctx, user)
}
