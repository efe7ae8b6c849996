package capi

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pki"
)

// addOns are the administrator's. Cluster API applies only what lies beside the cluster, in the team's
// namespace, so the operator applies those from Secrets itself.
type addOns struct {
	// copies hold the filled-in manifests of each ConfigMap, by its name and then by key.
	copies map[string]map[string]string
	secret []addons.Manifest

	// target is nil unless there are secret manifests and a cluster to call, and survey also in a preview.
	target *addons.Target
	survey *addons.Survey
}

func (s State) addOnNames() []string {
	if s.Provider == clusterv1.ProviderAWS {
		return s.settings.AWS.AddOns
	}

	return s.settings.VSphere.AddOns
}

func (s *State) readAddOns(ctx context.Context, view *component.View) error {
	manifests, missing, err := addons.ReadManifests(ctx, view, s.settings.Namespace, s.addOnNames())
	if err != nil {
		return err
	}

	if view.Mode == component.Reconciling {
		s.Obstacle = outcome.Worst(s.Obstacle, missing)
	}

	if fault := s.sortAddOns(manifests); fault != nil {
		s.Obstacle = outcome.Worst(s.Obstacle, addons.Invalid(fault.Error()))
	}

	if len(s.addOns.secret) == 0 || view.Mode != component.Reconciling {
		return nil
	}

	kubeconfig := &corev1.Secret{}
	if err := view.Reference(ctx, client.ObjectKey{
		Namespace: s.Namespace,
		Name:      s.Name + "-kubeconfig",
	}, kubeconfig); err != nil {
		return client.IgnoreNotFound(err)
	}

	// Cluster API writes a damaged one again, and until then the add-ons say that they wait.
	if admin, damage := access.FromKubeconfig(kubeconfig.Data["value"]); damage == nil {
		settings := s.addOnSettings()
		settings.CA = admin.CAData
		s.addOns.target = &addons.Target{
			Server:   admin.Host,
			Login:    pki.Pair{Cert: admin.CertData, Key: admin.KeyData},
			Settings: settings,
		}
	}

	return nil
}

func (s *State) sortAddOns(manifests []addons.Manifest) error {
	s.addOns.copies = map[string]map[string]string{}

	for _, manifest := range manifests {
		if manifest.IsSecret {
			s.addOns.secret = append(s.addOns.secret, manifest)
			continue
		}

		text, err := manifest.Filled(s.addOnSettings())
		if err != nil {
			return err
		}

		if s.addOns.copies[manifest.Source] == nil {
			s.addOns.copies[manifest.Source] = map[string]string{}
		}

		s.addOns.copies[manifest.Source][manifest.Key] = text
	}

	return nil
}

func (s State) addOnSettings() addons.Settings {
	variables := map[string]string{"CLUSTER_NAME": s.Name, "CLUSTER_NAMESPACE": s.Namespace}
	if s.Provider == clusterv1.ProviderAWS {
		variables["AWS_REGION"] = s.AWS.Region
	} else {
		maps.Copy(variables, map[string]string{
			"VCENTER_SERVER":        s.vCenter.Server,
			"VCENTER_THUMBPRINT":    s.vCenter.Thumbprint,
			"VCENTER_DATACENTER":    s.VSphere.DataCenter,
			"VCENTER_DATASTORE":     s.VSphere.DataStore,
			"VCENTER_FOLDER":        s.VSphere.Folder,
			"VCENTER_NETWORK":       s.VSphere.Network,
			"VCENTER_RESOURCE_POOL": s.VSphere.ResourcePool,
		})
	}

	// A network that cannot be parsed has stalled the manager already.
	pods, _ := netip.ParsePrefix(s.PodNetwork())

	return addons.Settings{
		Networks:      config.Networks{Pods: pods, Services: clusterspec.ServiceNetwork},
		Host:          cmp.Or(s.VSphere.Endpoint, foreignkind.Text(s.cluster, "spec", "controlPlaneEndpoint", "host")),
		APIPort:       apiPort,
		Manifests:     s.addOns.secret,
		ManifestsOnly: true,
		Variables:     variables,
	}
}

// AddOnTarget is nil unless there are add-ons for the operator to apply, and a cluster to call.
func (s State) AddOnTarget() *addons.Target { return s.addOns.target }

// Surveyed adds what has been found in the cluster.
func (s *State) Surveyed(survey *addons.Survey) {
	s.addOns.survey = survey
}

// JudgeAddOns is for a cluster that has nothing to apply.
func (s State) JudgeAddOns() outcome.Outcome {
	if len(s.addOns.secret) == 0 {
		return outcome.Done()
	}

	return addons.Judge(s.addOns.survey)
}

// renderAddOns keeps the administrator's order, in which Cluster API applies them.
func (s State) renderAddOns() []runtime.ApplyConfiguration {
	var rendered []runtime.ApplyConfiguration
	var resources []fields

	for _, name := range s.addOnNames() {
		manifests := s.addOns.copies[name]
		if manifests == nil {
			continue
		}

		copied := s.metadata(s.Name + "-add-on-" + name)
		rendered = append(rendered, corev1ac.ConfigMap(copied.Name, s.Namespace).WithLabels(copied.Labels).WithData(manifests))
		resources = append(resources, fields{"kind": "ConfigMap", "name": copied.Name})
	}

	if len(resources) == 0 {
		return nil
	}

	return append(rendered, s.render(ResourceSet, s.Name+"-add-ons", fields{
		"strategy":        "Reconcile",
		"resources":       resources,
		"clusterSelector": fields{"matchLabels": map[string]string{IDLabel: s.ID}},
	}))
}

func (s State) addOnsCondition() metav1.Condition {
	names := s.addOnNames()
	if len(names) == 0 {
		return component.Condition(clusterv1.ConditionAddOns, false, "NoneConfigured",
			"the administrator has named no add-ons. "+
				"Nodes stay unready until the cluster has a CNI and a cloud controller")
	}

	fault := outcome.Worst(s.Obstacle, s.JudgeAddOns())
	if slices.Contains([]string{"AddOnMissing", "AddOnInvalid"}, fault.Reason) {
		return component.Condition(clusterv1.ConditionAddOns, false, fault.Reason, fault.Message)
	}

	return component.Condition(clusterv1.ConditionAddOns, true, "Configured", fmt.Sprintf("%d add-ons are applied to the cluster", len(names)))
}
