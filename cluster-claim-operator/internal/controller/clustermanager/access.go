package clustermanager

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Open returns what it takes to administer the cluster that a ClusterManager describes.
func Open(ctx context.Context, live client.Reader, m *clusterv1.ClusterManager, grant seal.Grant) (access.Door, error) {
	if m.Spec.Provider == clusterv1.ProviderHosted {
		return hosted.Open(ctx, live, rollout.IDOf(m, grant))
	}

	return capi.Open(ctx, live, client.ObjectKeyFromObject(m))
}

// barred is the user who is to have no access, or empty.
func (s State) barred() string {
	if s.manager.Annotations[clusterv1.RevokeAnnotation] != "true" {
		return ""
	}

	return s.grant.Requester
}

// revokeAccess needs no other step, so that it works on a cluster that is stalled.
func revokeAccess(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	user := s.barred()
	if user == s.manager.Annotations[seal.RevokedAnnotation] {
		return outcome.Done(), nil
	}

	if user == "" {
		if err := pass.Record(ctx, map[string]string{seal.RevokedAnnotation: ""}); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	door, err := Open(ctx, pass.Live, s.manager, s.grant)
	if err == nil {
		err = door.Revoke(ctx, user)
	}

	if err != nil {
		return outcome.Waiting("RevokingAccess",
			"cannot remove the rights of %s in the cluster yet: %s", user, access.SteadyMessage(err)).
			After(5 * time.Second), nil
	}

	pass.Eventf(corev1.EventTypeNormal, "AccessRevoked", "%s has no rights in the cluster any more", user)

	if err := pass.Record(ctx, map[string]string{seal.RevokedAnnotation: user}); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func (s State) ownerAccess() metav1.Condition {
	switch s.barred() {
	case "":
		return component.Condition(clusterv1.ConditionOwnerAccess, true, "Granted",
			"the owner gets a kubeconfig while they may create claims in this namespace")
	case s.manager.Annotations[seal.RevokedAnnotation]:
		return component.Condition(clusterv1.ConditionOwnerAccess, false, "Revoked",
			"an administrator has revoked the owner's access")
	}

	return component.Condition(clusterv1.ConditionOwnerAccess, true, "Revoking",
		"the owner gets no new kubeconfig, but earlier ones still work")
}
