package clustermanager

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// guardData keeps a cluster that is lost from being built again, unless an administrator accepts that.
func (o operator) guardData(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	loss := s.provider.Loss()

	if s.manager.Annotations[clusterv1.AcceptLossAnnotation] != "true" {
		if loss.Blocked() {
			loss.Message += fmt.Sprintf(
				", or go on without with the annotation %s=true", clusterv1.AcceptLossAnnotation)
		}

		return loss, nil
	}

	// The annotation never stays, where it would wave through a later loss.
	records := map[string]string{clusterv1.AcceptLossAnnotation: ""}

	switch {
	case loss.Blocked():
		pass.Eventf(corev1.EventTypeWarning, "LossAccepted", "an administrator has accepted that %s", loss.Message)
		records[seal.StagesAnnotation] = seal.Text(o.stagesAfterLoss(s))
	case s.recorded:
		// Another Service may have taken a node port while the cluster was away.
		s.Stages.Identity.NodePorts = nil
		records[seal.StagesAnnotation] = seal.Text(s.Stages)
	}

	if err := pass.Record(ctx, records); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// stagesAfterLoss forget the cluster's past. It keeps an address at which it may still be serving.
func (o operator) stagesAfterLoss(s State) rollout.Stages {
	stages := o.newStages(s.Cluster)

	if s.hosted != nil && s.Stages.ControlPlane.Settings != nil {
		stages.ControlPlane = s.Stages.ControlPlane
		stages.Rest = s.Stages.Rest
	}

	if s.capi != nil && s.capi.HasInfrastructure() {
		stages.Placement = s.Stages.Placement
	}

	return stages
}

// advance records what each part is to run next.
func advance(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if !s.recorded {
		return recordFirstStages(ctx, pass, s)
	}

	// A control plane of format version 1 has had the present settings all along.
	if s.hosted != nil && s.Stages.ControlPlane.Settings == nil {
		next := withSettings(s)
		next.Ran = s.Ran()

		if err := pass.Record(ctx, map[string]string{seal.StagesAnnotation: seal.Text(next)}); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	next := s.Next(s.health)
	records := map[string]string{}

	if !next.Equal(s.Stages) {
		records[seal.StagesAnnotation] = seal.Text(next)
	}

	settings := next.ControlPlane.Settings
	if s.UpdateSettings && settings != nil && len(settings.Differences(s.Settings)) == 0 {
		records[clusterv1.UpdateSettingsAnnotation] = ""
	}

	if len(records) == 0 {
		return outcome.Done(), nil
	}

	if s.capi != nil && s.Stages.ControlPlane.Settings == nil && settings != nil {
		if err := s.capi.TakeBootstrapFields(ctx, pass); err != nil {
			return outcome.Outcome{}, err
		}
	}

	if err := pass.Record(ctx, records); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func recordFirstStages(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if s.capi != nil {
		stages, result, err := s.capi.FirstStages(ctx, pass.Live, s.Stages)
		if err != nil || !result.Done() {
			return result, err
		}

		if err := pass.Record(ctx, map[string]string{seal.StagesAnnotation: seal.Text(stages)}); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	networks, err := s.hosted.FirstNetworks(ctx, pass.Live)
	if err != nil {
		return outcome.Outcome{}, err
	}

	// Both go in one write, since stages without networks mean a cluster of format version 1.
	return outcome.Done(), pass.Record(ctx, map[string]string{
		seal.StagesAnnotation:   seal.Text(withSettings(s)),
		seal.NetworksAnnotation: seal.Text(networks),
	})
}

func withSettings(s State) rollout.Stages {
	stages := s.Stages
	stages.ControlPlane.Settings = s.hosted.FirstSettings()
	stages.Rest.Settings = stages.ControlPlane.Settings

	return stages
}
