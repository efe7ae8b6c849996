package clustermanager

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/records"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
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
		return outcome.Blocked("InvalidSpec", "%s", clusterspec.InManager.Explain(s.fault)), nil
	}

	return s.obstacle, nil
}

func awaitCluster(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if fault := s.versionFault(); fault != nil {
		return outcome.Blocked("InvalidSpec", "%s", clusterspec.InManager.Explain(fault)), nil
	}

	result := outcome.Worst(s.health.Available, s.health.ControlPlane, s.health.Rest)
	if result.Done() && !s.Arrived() {
		result = outcome.Waiting("Upgrading", "upgrading to %s", s.Version)
	}

	if s.capi == nil {
		return result, nil
	}

	return result, s.capi.PruneTemplates(ctx, pass)
}

func (o operator) keepAddOns(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if s.hosted != nil && s.survey != nil && len(s.survey.Outdated) > 0 {
		if confirmed, err := s.hosted.ConfirmAddOnTarget(ctx, pass.Live); err != nil || !confirmed.Done() {
			return confirmed, err
		}
	}

	repair, err := o.addOns.Repair(ctx, pass, client.ObjectKeyFromObject(s.manager), s.provider.AddOnTarget(), s.survey)
	if err != nil || !repair.Done() {
		return repair, err
	}

	return s.provider.JudgeAddOns(), nil
}
