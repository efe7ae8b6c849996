package clustermanager

import (
	"context"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/managed"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/records"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/spec"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

func (o operator) requireApproval(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if len(*o.key) == 0 {
		return outcome.Blocked("SealKeyMissing", seal.Missing), nil
	}

	if !s.granted {
		return outcome.Blocked("NotApproved", "no valid approval is recorded for this spec, so nothing is made or changed. Use a claim. "+
			"If the Secret %s was replaced, restore it; or an administrator can vouch for it with the annotation %s=true",
			seal.SecretName, clusterv1.OverrideAnnotation), nil
	}

	if err := records.ConcealPasswords(ctx, pass, *o.key, s.manager); err != nil {
		return outcome.Outcome{}, err
	}

	if s.fault != nil {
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
