package capi

import (
	"context"
	"crypto/sha256"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	capiv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// template is a machine template or a bootstrap template. Those cannot be edited, so each is named after its
// content, and a change makes a new one.
type template struct {
	kind foreignkind.Kind
	name string
	spec fields
}

// newTemplate takes the spec as a map, so that the hash is of JSON with sorted keys. The name then does not depend on
// the order of the fields in Cluster API's Go types. A new name would replace every machine.
func newTemplate(kind foreignkind.Kind, namePrefix string, spec fields) template {
	hash := sha256.Sum256([]byte(asjson.Text(spec)))

	return template{kind: kind, name: fmt.Sprintf("%s-%.4x", namePrefix, hash), spec: spec}
}

func (t template) reference() capiv1.ContractVersionedObjectReference {
	return referenceTo(t.kind, t.name)
}

func (s State) masterTemplate() template {
	namePrefix := s.Name + "-master"
	if s.isOnAWS() {
		return newTemplate(AWSTemplate, namePrefix, s.awsMasterSpec())
	}

	return newTemplate(VSphereTemplate, namePrefix, s.vSphereMachineSpec(s.Stages.ControlPlane.Image))
}

func (s State) workerTemplate() template {
	namePrefix := s.Name + "-worker"
	if s.isOnAWS() {
		return newTemplate(AWSTemplate, namePrefix, s.awsWorkerSpec())
	}

	return newTemplate(VSphereTemplate, namePrefix, s.vSphereMachineSpec(s.Stages.Rest.Image))
}

func (s State) joinTemplate() template {
	spec := convert.Must[fields](s.workerKubeadmConfig())

	return newTemplate(JoinTemplate, s.workersName(), spec)
}

// settingsOf returns the present settings for a stage that has none. That happens if machines were kept as they were
// found, and their description has been deleted since.
func (s State) settingsOf(stage rollout.Stage) config.Settings {
	return ptr.Deref(stage.Settings, s.Settings)
}

func (s State) currentTemplates() []template {
	var templates []template

	if !s.keepsMasters() {
		templates = append(templates, s.masterTemplate())
	}

	if !s.keepsWorkers() {
		templates = append(templates, s.workerTemplate(), s.joinTemplate())
	}

	return templates
}

// outdatedTemplates are those that a pass may delete.
type outdatedTemplates []unstructured.Unstructured

// Prune implements provider.Provider. It deletes the templates from which no machine can be made any more.
func (s State) Prune(ctx context.Context, pass *component.Pass) error {
	guarded := component.Guarded[State, outdatedTemplates]{
		Decide:  decidePruning,
		Refresh: withLiveObjects,
		Act:     deleteTemplates,
	}

	// The outcome is dropped, because an outdated template that stays for another pass holds nothing up.
	_, err := guarded.Run(ctx, pass, s)

	return err
}

func decidePruning(state State) outcome.Decision[outdatedTemplates] {
	currentNames := sets.New[string]()
	for _, current := range state.currentTemplates() {
		currentNames.Insert(current.name)
	}

	var outdated outdatedTemplates

	for _, found := range state.templates {
		if !currentNames.Has(found.GetName()) {
			outdated = append(outdated, found)
		}
	}

	if len(outdated) == 0 || !state.usesOnlyCurrentTemplates() {
		return outcome.Decision[outdatedTemplates]{}
	}

	return outcome.Decision[outdatedTemplates]{Step: &outdated}
}

func withLiveObjects(ctx context.Context, pass *component.Pass, state State) (State, error) {
	found, err := state.readObjects(ctx, pass.Live)
	if err != nil {
		return State{}, err
	}

	state.found = found

	return state, nil
}

func deleteTemplates(
	ctx context.Context, pass *component.Pass, _ State, decision outcome.Decision[outdatedTemplates],
) (outcome.Outcome, error) {
	for _, outdated := range *decision.Step {
		if err := pass.Delete(ctx, &outdated); err != nil {
			return outcome.Outcome{}, err
		}
	}

	return outcome.Done(), nil
}

func (s State) usesOnlyCurrentTemplates() bool {
	if s.keepsMasters() || s.keepsWorkers() {
		return false
	}

	if !s.mastersOutcome().Done() || !s.workersOutcome().Done() {
		return false
	}

	return s.found.workers.Spec.Template.Spec.Bootstrap.ConfigRef.Name == s.joinTemplate().name
}
