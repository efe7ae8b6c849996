package capi

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// template is named after its content, so that a change makes a new one.
type template struct {
	kind foreignkind.Kind
	name string
	spec fields
}

func newTemplate(kind foreignkind.Kind, stem string, content fields) template {
	return template{
		kind: kind,
		name: fmt.Sprintf("%s-%.4x", stem, sha256.Sum256([]byte(seal.Text(content)))),
		spec: content,
	}
}

func (t template) reference() fields { return reference(t.kind, t.name) }

// settingsOf falls back on the present settings, for machines that were found and whose description has gone since.
func (s State) settingsOf(stage rollout.Stage) config.Settings {
	return *cmp.Or(stage.Settings, &s.Settings)
}

func (s State) masterTemplate() template {
	return s.machineTemplate(s.Name+"-master", s.Stages.ControlPlane, true)
}

func (s State) workerTemplate() template {
	return s.machineTemplate(s.Name+"-worker", s.Stages.Rest, false)
}

func (s State) machineTemplate(stem string, stage rollout.Stage, master bool) template {
	if s.Provider == clusterv1.ProviderAWS {
		return newTemplate(AWSTemplate, stem, s.awsMachine(master, s.settingsOf(stage)))
	}

	return newTemplate(VSphereTemplate, stem, s.vsphereMachine(stage.Image))
}

func (s State) joinTemplate() template {
	return newTemplate(JoinTemplate, s.workersName(), s.bootstrap(false))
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

func (s State) bootstrap(master bool) fields {
	external := []fields{{"name": "cloud-provider", "value": "external"}}

	nodeName := "{{ ds.meta_data.local_hostname }}"
	if s.Provider == clusterv1.ProviderVSphere {
		nodeName = "{{ local_hostname }}"
	}

	node := fields{"nodeRegistration": fields{"name": nodeName, "kubeletExtraArgs": external}}
	content := fields{"joinConfiguration": node}

	if master {
		content["initConfiguration"] = node
		content["clusterConfiguration"] = fields{"controllerManager": fields{"extraArgs": external}}
	}

	if s.Provider == clusterv1.ProviderVSphere {
		s.prepareVSphereNode(content, master)
	}

	return content
}

// PruneTemplates removes those that no machine can be made from any more.
func (s State) PruneTemplates(ctx context.Context, pass *component.Pass) error {
	outdated := slices.DeleteFunc(slices.Clone(s.templates), func(found unstructured.Unstructured) bool {
		return slices.ContainsFunc(s.currentTemplates(), func(current template) bool { return current.name == found.GetName() })
	})
	if len(outdated) == 0 || !s.usesOnlyCurrentTemplates() {
		return nil
	}

	if err := s.read(ctx, pass.Live); err != nil || !s.usesOnlyCurrentTemplates() {
		return err
	}

	for i := range outdated {
		if err := pass.Delete(ctx, &outdated[i]); err != nil {
			return err
		}
	}

	return nil
}

func (s State) usesOnlyCurrentTemplates() bool {
	health := s.Health()
	joinsWith := foreignkind.Text(s.workers, "spec", "template", "spec", "bootstrap", "configRef", "name")

	return !s.keepsMasters() && !s.keepsWorkers() && health.ControlPlane.Done() && health.Rest.Done() && joinsWith == s.joinTemplate().name
}
