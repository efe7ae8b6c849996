package clustermanager

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/managed"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/spec"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

func requireApproval(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if !s.granted {
		return outcome.Blocked("NotApproved", "no valid approval is recorded for this spec, so nothing is made or changed. Use a claim. If the Secret %s was lost, restore it; or an administrator can vouch for it with the annotation %s=true",
			seal.SecretName, clusterv1.OverrideAnnotation), nil
	} else if s.fault != nil {
		return outcome.Blocked("InvalidSpec", "%s", spec.InManager.Explain(s.fault)), nil
	}
	return s.obstacle, nil
}

func advance(ctx context.Context, pass *component.Pass, s State) (result outcome.Outcome, err error) {
	next := s.Stages
	if s.recorded {
		next, err = s.Next(s.health)
	} else if s.capi != nil {
		next, result, err = s.capi.FirstStages(ctx, pass.Live)
	}
	if err != nil || !result.Done() || s.recorded && next == s.Stages {
		return result, err
	}

	records := map[string]string{seal.StagesAnnotation: seal.Text(next)}

	// Both go in one write, since stages without networks mean a cluster of format version 1.
	if s.hosted != nil && !s.recorded {
		networks, err := s.hosted.FirstNetworks(ctx, pass.Live)
		if err != nil {
			return outcome.Outcome{}, err
		}

		records[seal.NetworksAnnotation] = seal.Text(networks)
	}

	return result, pass.Record(ctx, records)
}

func awaitCluster(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	result := outcome.Worst(s.health.Available, s.health.ControlPlane, s.health.Rest)
	if result.Done() && s.Stages != (managed.Stages{ControlPlane: s.Wanted(), Rest: s.Wanted()}) {
		result = outcome.Waiting("Upgrading", "upgrading to %s", s.Version)
	}
	if s.capi == nil {
		return result, nil
	}
	return result, s.capi.PruneTemplates(ctx, pass)
}

// remove asks for no valid approval: parts are found by the cluster's ID, which only the operator gives them.
func remove(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	switch {
	case s.Orphan || !s.recorded:
	case s.hosted != nil:
		return s.hosted.Remove(ctx, pass)
	case s.capi != nil:
		result, err := s.capi.Remove(ctx, pass)
		if !result.Done() && !s.obstacle.Done() {
			result.Message += ". That may be because " + s.obstacle.Message
		}
		return result, err
	}
	return outcome.Done(), nil
}

// markClaim gives the claim its record, if a crash has kept it from writing that itself. Without one it would
// make the cluster again.
func markClaim(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	claim := &claimv1.ClusterClaim{}
	if s.grant.Claim == "" {
		return outcome.Done(), nil
	} else if err := pass.Live.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: s.grant.Claim}, claim); err != nil || claim.UID != s.grant.UID || seal.Fulfilled(claim) != nil {
		return outcome.Done(), client.IgnoreNotFound(err)
	}
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, seal.GrantAnnotation, seal.Text(s.grant.Approval))
	return outcome.Done(), pass.Client.Update(ctx, claim)
}
