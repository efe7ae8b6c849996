package capi

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Machines that another release or operator has made are described as they were found, since Cluster API
// replaces them on any change to that.

func (s State) keepsMasters() bool {
	return s.Stages.ControlPlane.Settings == nil && exists(s.controlPlane)
}

func (s State) keepsWorkers() bool {
	return s.Stages.Rest.Settings == nil && exists(s.workers)
}

func copyFound(into fields, part *unstructured.Unstructured, names ...string) {
	for _, name := range names {
		if value, found, _ := unstructured.NestedFieldCopy(part.Object, "spec", name); found {
			into[name] = value
		}
	}
}

// FirstStages takes those of a new cluster, and returns them as they are unless the cluster is there already.
func (s State) FirstStages(
	ctx context.Context, live client.Reader, stages rollout.Stages,
) (rollout.Stages, outcome.Outcome, error) {
	if err := s.read(ctx, live); err != nil {
		return stages, outcome.Outcome{}, err
	}

	if s.cluster.GetDeletionTimestamp() != nil {
		return stages, outcome.Waiting("NameInUse", "waiting for an earlier Cluster %s to go", s.Name), nil
	}

	if id := s.cluster.GetLabels()[IDLabel]; id != "" && id != s.ID {
		return stages, outcome.Blocked("NameInUse",
			"Cluster %s was made for an earlier claim, and left running. Delete it, or claim another name",
			s.Name), nil
	}

	if owner := s.templateInstance(); owner != "" {
		return stages, outcome.Blocked("ForeignOwner", "Cluster %s would be deleted with its owner, TemplateInstance %s. "+
			"An administrator has to remove that one's finalizers, and delete it with --cascade=orphan", s.Name, owner), nil
	}

	if exists(s.infrastructure) {
		stages.Placement = nil
	}

	if unreachable := CheckPlacement(stages.Placement); !unreachable.Done() {
		return stages, unreachable, nil
	}

	if exists(s.controlPlane) {
		running := cmp.Or(foreignkind.Text(s.controlPlane, "spec", "version"), s.Version)
		workers := cmp.Or(foreignkind.Text(s.workers, "spec", "template", "spec", "version"), running)

		stages.Ran = running
		stages.ControlPlane = rollout.Stage{Version: running, Image: s.VSphere.Template}
		stages.Rest = rollout.Stage{Version: workers, Image: s.VSphere.Template}
	}

	return stages, outcome.Done(), nil
}

// CheckPlacement is done unless a new cluster would be built where it could never come up.
func CheckPlacement(placement *config.Placement) outcome.Outcome {
	if placement == nil || placement.IsReachable() {
		return outcome.Done()
	}

	return outcome.Blocked("NetworkNotChosen", "the API server would get a private address in a new VPC, where nothing could reach it. "+
		"An administrator has to name a connected VPC in aws.network.vpc, or set aws.apiServer.public and allowedCIDRs")
}

// templateInstance names HyperCloud's owner of the Cluster, if it still has one.
func (s State) templateInstance() string {
	for _, owner := range s.cluster.GetOwnerReferences() {
		if owner.Kind == "TemplateInstance" {
			return owner.Name
		}
	}

	return ""
}

// TakeBootstrapFields is for masters that are about to be replaced. Without it, whatever another operator has put
// in their kubeadm settings would stay beside ours.
func (s State) TakeBootstrapFields(ctx context.Context, pass *component.Pass) error {
	if err := s.read(ctx, pass.Live); err != nil {
		return err
	}

	others := sets.New[string]()
	for _, entry := range s.controlPlane.GetManagedFields() {
		if entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:kubeadmConfigSpec"`)) {
			others.Insert(entry.Manager)
		}
	}

	patch, err := csaupgrade.UpgradeManagedFieldsPatch(s.controlPlane, others, config.Operator)
	if err != nil || patch == nil {
		return err
	}

	if err := pass.Client.Patch(ctx, s.controlPlane, client.RawPatch(types.JSONPatchType, patch)); err != nil {
		return fmt.Errorf("taking over the kubeadm settings: %w", err)
	}

	return nil
}
