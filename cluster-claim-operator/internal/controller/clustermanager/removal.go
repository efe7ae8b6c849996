package clustermanager

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/records"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// guardNamespace has admission asked before the manager's namespace is deleted. The label spares all other
// namespaces a dependency on the operator.
func guardNamespace(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if s.namespace.Labels[clusterv1.GuardedLabel] == "true" {
		return outcome.Done(), nil
	}

	unlabelled := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Namespace}}
	labelled := unlabelled.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, clusterv1.GuardedLabel, "true")

	if err := pass.Client.Patch(ctx, labelled, client.MergeFrom(unlabelled)); err != nil {
		return outcome.Outcome{}, fmt.Errorf("labelling namespace %s: %w", s.Namespace, err)
	}

	return outcome.Done(), nil
}

// remove asks for no valid approval: parts are found by the cluster's ID, which only the operator gives them.
func (o operator) remove(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	deletion, err := records.NamespaceDeletion(ctx, pass.Live, s.Namespace)
	if err != nil {
		return outcome.Outcome{}, err
	}

	// Admission prevents this, unless the chart was uninstalled or the label removed.
	sweptAway := deletion != nil && !s.manager.DeletionTimestamp.Before(deletion)
	if sweptAway {
		if err := records.Archive(ctx, pass.Client, o.Namespace, s.manager); err != nil {
			return outcome.Outcome{}, err
		}
	}

	if s.Orphan || !s.recorded {
		return outcome.Done(), nil
	}

	if s.hosted != nil && !sweptAway {
		return s.hosted.Remove(ctx, pass)
	}

	if s.capi == nil {
		return outcome.Done(), nil
	}

	result, err := s.capi.Remove(ctx, pass)
	if !result.Done() && !s.obstacle.Done() {
		result.Message += ". That may be because " + s.obstacle.Message
	}

	return result, err
}

// markClaim gives the claim its record, if a crash has kept it from writing that itself. Without one it would
// make the cluster again.
func markClaim(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if s.grant.Claim == "" {
		return outcome.Done(), nil
	}

	claim := &claimv1.ClusterClaim{}
	if err := pass.Live.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: s.grant.Claim}, claim); err != nil {
		if err := client.IgnoreNotFound(err); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	if claim.UID != s.grant.UID || seal.Fulfilled(claim) != nil {
		return outcome.Done(), nil
	}

	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, seal.GrantAnnotation, seal.Text(s.grant.Approval))

	if err := pass.Client.Update(ctx, claim); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}
