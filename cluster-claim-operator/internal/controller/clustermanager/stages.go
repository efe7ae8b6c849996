package clustermanager

import (
	"context"
	"fmt"
	"maps"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// recordStages records what each part of the cluster is to run next. The components render only what is recorded.
func recordStages(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if !state.cluster.StagesAreRecorded {
		return recordFirstStages(ctx, pass, state)
	}

	if migrated := state.provider.MigratedStages(); migrated != nil {
		return record(ctx, pass, migrated.Annotation())
	}

	next := state.cluster.NextStages(state.health)

	annotations := changedAnnotations(state.cluster, next)
	if len(annotations) == 0 {
		return outcome.Done(), nil
	}

	if err := state.provider.PrepareStages(ctx, pass, next); err != nil {
		return outcome.Outcome{}, err
	}

	return record(ctx, pass, annotations)
}

func recordFirstStages(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	annotations, result, err := state.provider.FirstRecords(ctx, pass.Live)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if !result.Done() {
		return result, nil
	}

	return record(ctx, pass, annotations)
}

// changedAnnotations returns what has to be written for the cluster to have the next stages.
func changedAnnotations(cluster rollout.Cluster, next rollout.Stages) map[string]string {
	annotations := map[string]string{}

	if !next.Equal(cluster.Stages) {
		maps.Copy(annotations, next.Annotation())
	}

	// The request for new settings is removed once the control plane has them. The rest follows by itself.
	settings := next.ControlPlane.Settings
	hasPresentSettings := settings != nil && len(settings.Differences(cluster.Settings)) == 0

	if cluster.UpdateSettings && hasPresentSettings {
		annotations[clusterv1.UpdateSettingsAnnotation] = ""
	}

	return annotations
}

func record(ctx context.Context, pass *component.Pass, annotations map[string]string) (outcome.Outcome, error) {
	if err := pass.Record(ctx, annotations); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func planStages(state State) []string {
	cluster := state.cluster

	var effects []string

	if cluster.ReportedVersion != "" && cluster.ReportedVersion != cluster.Version {
		effects = append(effects, fmt.Sprintf(
			"upgrades from %s to %s, replacing the control plane first and then the rest",
			cluster.ReportedVersion, cluster.Version))
	}

	if cluster.UpdateSettings {
		effects = append(effects, "takes the present settings, replacing the machines or pods that they change")
	}

	return effects
}
