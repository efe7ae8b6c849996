package capi

import (
	"cmp"
	"context"

	capiv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// FirstRecords implements provider.Provider.
func (s State) FirstRecords(ctx context.Context, live client.Reader) (map[string]string, outcome.Outcome, error) {
	stages, result, err := s.firstStages(ctx, live)
	if err != nil {
		return nil, outcome.Outcome{}, err
	}

	return stages.Annotation(), result, nil
}

// firstStages returns the stages of a new cluster, unless it finds a cluster to adopt.
func (s State) firstStages(ctx context.Context, live client.Reader) (rollout.Stages, outcome.Outcome, error) {
	found, err := s.readObjects(ctx, live)
	if err != nil {
		return rollout.Stages{}, outcome.Outcome{}, err
	}

	stages := s.Stages

	if adoptable := s.checkAdoptable(found.cluster); !adoptable.Done() {
		return stages, adoptable, nil
	}

	// Somebody else has chosen the network of a cluster that exists.
	if exists(found.infrastructure) {
		stages.Placement = nil
	}

	if reachable := checkPlacement(stages.Placement); !reachable.Done() {
		return stages, reachable, nil
	}

	// Stages without settings keep the machines as they were found.
	if exists(found.controlPlane) {
		mastersVersion := cmp.Or(found.controlPlane.Spec.Version, s.Version)
		workersVersion := cmp.Or(found.workers.Spec.Template.Spec.Version, mastersVersion)

		stages.Ran = mastersVersion
		stages.ControlPlane = rollout.Stage{Version: mastersVersion, Image: s.VSphere.Template}
		stages.Rest = rollout.Stage{Version: workersVersion, Image: s.VSphere.Template}
	}

	return stages, outcome.Done(), nil
}

// checkAdoptable is done if no Cluster has the name, or if the one that has it may become this ClusterManager's.
func (s State) checkAdoptable(cluster *capiv1.Cluster) outcome.Outcome {
	if cluster.DeletionTimestamp != nil {
		return outcome.Waiting("NameInUse", "waiting for an earlier Cluster %s to go", s.Name)
	}

	if id := cluster.Labels[provider.IDLabel]; id != "" && id != s.ID {
		return outcome.Blocked("NameInUse",
			"Cluster %s was made for an earlier claim, and left running. Delete it, or claim another name", s.Name)
	}

	// HyperCloud makes a TemplateInstance the owner of each Cluster.
	for _, owner := range cluster.OwnerReferences {
		if owner.Kind == "TemplateInstance" {
			return outcome.Blocked("ForeignOwner",
				"Cluster %s would be deleted with its owner, TemplateInstance %s. "+
					"An administrator has to remove that one's finalizers, and delete it with --cascade=orphan",
				s.Name, owner.Name)
		}
	}

	return outcome.Done()
}

// checkPlacement is done unless a new cluster would be built where Cluster API could never reach it.
func checkPlacement(placement *config.Placement) outcome.Outcome {
	if placement == nil || placement.IsReachable() {
		return outcome.Done()
	}

	return outcome.Blocked("NetworkNotChosen",
		"the API server would get a private address in a new VPC, where nothing could reach it. "+
			"An administrator has to name a connected VPC in aws.network.vpc, "+
			"or set aws.apiServer.public and allowedCIDRs")
}

// MigratedStages implements provider.Provider. Stages of an earlier format have no settings, and so keep the machines
// as they were found. They need no migration.
func (s State) MigratedStages() *rollout.Stages {
	return nil
}

// PrepareStages implements provider.Provider.
func (s State) PrepareStages(ctx context.Context, pass *component.Pass, next rollout.Stages) error {
	replacesKeptMasters := s.Stages.ControlPlane.Settings == nil && next.ControlPlane.Settings != nil
	if !replacesKeptMasters {
		return nil
	}

	return s.takeOverKubeadmConfig(ctx, pass)
}

// StagesAfterLoss implements provider.Provider. A network and a load balancer that still exist cannot be moved.
func (s State) StagesAfterLoss(fresh rollout.Stages) rollout.Stages {
	if exists(s.found.infrastructure) {
		fresh.Placement = s.Stages.Placement
	}

	return fresh
}
