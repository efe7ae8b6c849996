package hosted

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// settingsOf returns the settings that a cluster keeps.
func settingsOf(cluster rollout.Cluster) config.Settings {
	if recorded := cluster.Stages.ControlPlane.Settings; recorded != nil {
		return *recorded
	}

	// Stages of format version 1 have no settings. Such a cluster has had the present ones all along, except for
	// those of its pods, which would restart it.
	settings := cluster.Settings
	settings.Pods = config.Pods{}

	return settings
}

// stagesWithSettings returns the present stages, with the settings that the cluster is to keep from now on.
func (s State) stagesWithSettings() rollout.Stages {
	settings := settingsOf(s.Cluster)

	// An Etcd that has run without a quota of ours may have grown beyond the default one.
	if s.etcd.GetName() != "" && foreignkind.Text(s.etcd, "spec", "etcd", "quota") == "" {
		withoutQuota := foreignkind.Fields{"etcd": foreignkind.Fields{"quota": nil}}
		settings.Etcd = config.Merge(settings.Etcd, withoutQuota)
	}

	stages := s.Stages
	stages.ControlPlane.Settings = &settings
	stages.Rest.Settings = &settings

	return stages
}

// FirstRecords implements provider.Provider. The stages and the networks have to be written together, since stages
// without networks mean a cluster of format version 1.
func (s State) FirstRecords(ctx context.Context, live client.Reader) (map[string]string, outcome.Outcome, error) {
	networks, err := s.firstNetworks(ctx, live)
	if err != nil {
		return nil, outcome.Outcome{}, err
	}

	annotations := s.stagesWithSettings().Annotation()
	annotations[clusterv1.NetworksAnnotation] = asjson.Text(networks)

	return annotations, outcome.Done(), nil
}

// MigratedStages implements provider.Provider. It adds the settings to stages of format version 1.
func (s State) MigratedStages() *rollout.Stages {
	if s.Stages.ControlPlane.Settings != nil {
		return nil
	}

	// Stages without settings count as a cluster that may hold data. Stages with them need Ran for that.
	stages := s.stagesWithSettings()
	stages.Ran = s.NewestVersionRun()

	return &stages
}

// PrepareStages implements provider.Provider. A hosted cluster needs no preparation.
func (s State) PrepareStages(context.Context, *component.Pass, rollout.Stages) error {
	return nil
}

// StagesAfterLoss implements provider.Provider. The cluster keeps its settings, and with them the address at which it
// may still be serving.
func (s State) StagesAfterLoss(fresh rollout.Stages) rollout.Stages {
	if s.Stages.ControlPlane.Settings != nil {
		fresh.ControlPlane = s.Stages.ControlPlane
		fresh.Rest = s.Stages.Rest
	}

	return fresh
}

// Prune implements provider.Provider. Earlier stages leave nothing behind, since Deployments are edited in place.
func (s State) Prune(context.Context, *component.Pass) error {
	return nil
}
