package simulator

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// Decide sets a claim's phase, as an approver does with kubectl.
func Decide(ctx context.Context, api client.Client, claim client.Object, phase claimv1.Phase) error {
	patch := fmt.Appendf(nil, `{"status": {"phase": %q}}`, phase)

	return api.Status().Patch(ctx, claim, client.RawPatch(types.MergePatchType, patch))
}

func approveAll(ctx context.Context, api client.Client) error {
	for _, name := range []string{"ClusterClaim", "ClusterUpdateClaim"} {
		kind := foreignkind.Kind{APIVersion: claimv1.GroupVersion.String(), Name: name}

		claims, err := kind.List(ctx, api)
		if err != nil {
			return err
		}

		for _, claim := range claims {
			if !awaitsApproval(&claim) {
				continue
			}

			// The webhook may rightly refuse, and the claim then goes on waiting.
			err := Decide(ctx, api, &claim, claimv1.Approved)
			if err != nil && !apierrors.IsForbidden(err) {
				return err
			}
		}
	}

	return nil
}

func awaitsApproval(claim *unstructured.Unstructured) bool {
	stalled := foreignkind.Condition(claim, component.ConditionStalled)

	return stalled.Reason == "AwaitingApproval" && foreignkind.Text(claim, "status", "phase") == "Awaiting"
}
