package capi

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	addonsv1 "sigs.k8s.io/cluster-api/api/addons/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pki"
)

// addOns are the administrator's manifests for a cluster. They reach it in two ways.
//
// Cluster API applies only ConfigMaps and Secrets in the cluster's own namespace, which the team can read. So
// manifests from ConfigMaps are copied there, and the operator applies those from Secrets itself.
type addOns struct {
	// copies hold the manifests of each ConfigMap with their variables filled in, by its name and then by key.
	copies map[string]map[string]string
	// fromSecrets are the manifests that the operator applies.
	fromSecrets []addons.Manifest

	// target is nil unless there are manifests from Secrets, and a cluster to call.
	target *addons.Target
	// survey is nil without a target, and in a preview.
	survey *addons.Survey
}

func (s State) addOnNames() []string {
	if s.isOnAWS() {
		return s.config.AWS.AddOns
	}

	return s.config.VSphere.AddOns
}

func (s *State) observeAddOns(ctx context.Context, view *component.View) error {
	manifests, missing, err := addons.ReadManifests(ctx, view, s.config.Namespace, s.addOnNames())
	if err != nil {
		return err
	}

	// The user who asks for a preview need not have the administrator's add-ons.
	isReconciling := view.Mode == component.Reconciling
	if isReconciling {
		s.blocker = outcome.Worst(s.blocker, missing)
	}

	if err := s.addManifests(manifests); err != nil {
		s.blocker = outcome.Worst(s.blocker, addons.Invalid(err.Error()))
	}

	if len(s.addOns.fromSecrets) == 0 || !isReconciling {
		return nil
	}

	kubeconfig := &corev1.Secret{}
	if err := view.Reference(ctx, kubeconfigKey(s.key()), kubeconfig); err != nil {
		return client.IgnoreNotFound(err)
	}

	s.addOns.target = s.targetIn(kubeconfig)

	return nil
}

// addManifests returns an error for a manifest whose variables cannot be filled in.
func (s *State) addManifests(manifests []addons.Manifest) error {
	s.addOns.copies = map[string]map[string]string{}

	for _, manifest := range manifests {
		if manifest.IsSecret {
			s.addOns.fromSecrets = append(s.addOns.fromSecrets, manifest)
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

// targetIn returns nil if the kubeconfig is damaged. Cluster API writes it again, and the add-ons wait until then.
func (s State) targetIn(kubeconfig *corev1.Secret) *addons.Target {
	admin, err := access.FromKubeconfig(kubeconfig.Data[kubeconfigEntry])
	if err != nil {
		return nil
	}

	settings := s.addOnSettings()
	settings.CA = admin.CAData

	return &addons.Target{
		Server:   admin.Host,
		Login:    pki.Pair{Cert: admin.CertData, Key: admin.KeyData},
		Settings: settings,
	}
}

func (s State) addOnSettings() addons.Settings {
	// The ClusterManager reports a network that cannot be parsed as an invalid spec.
	podNetwork, _ := netip.ParsePrefix(s.PodNetwork())

	return addons.Settings{
		Networks:      config.Networks{Pods: podNetwork, Services: clusterspec.ServiceNetwork},
		Host:          cmp.Or(s.VSphere.Endpoint, s.found.cluster.Spec.ControlPlaneEndpoint.Host),
		APIPort:       apiServerPort,
		Manifests:     s.addOns.fromSecrets,
		ManifestsOnly: true,
		Variables:     s.addOnVariables(),
	}
}

func (s State) addOnVariables() map[string]string {
	variables := map[string]string{"CLUSTER_NAME": s.Name, "CLUSTER_NAMESPACE": s.Namespace}

	if s.isOnAWS() {
		variables["AWS_REGION"] = s.AWS.Region

		return variables
	}

	variables["VCENTER_SERVER"] = s.vCenter.Server
	variables["VCENTER_THUMBPRINT"] = s.vCenter.Thumbprint
	variables["VCENTER_DATACENTER"] = s.VSphere.DataCenter
	variables["VCENTER_DATASTORE"] = s.VSphere.DataStore
	variables["VCENTER_FOLDER"] = s.VSphere.Folder
	variables["VCENTER_NETWORK"] = s.VSphere.Network
	variables["VCENTER_RESOURCE_POOL"] = s.VSphere.ResourcePool

	return variables
}

// renderAddOns returns the copied ConfigMaps, and a ClusterResourceSet that lists them in the administrator's order.
func (s State) renderAddOns() []runtime.ApplyConfiguration {
	var rendered []runtime.ApplyConfiguration
	var resources []addonsv1.ResourceRef

	for _, source := range s.addOnNames() {
		manifests := s.addOns.copies[source]
		if manifests == nil {
			continue
		}

		name := s.Name + "-add-on-" + source
		rendered = append(rendered, corev1ac.ConfigMap(name, s.Namespace).WithLabels(s.labels()).WithData(manifests))
		resources = append(resources, addonsv1.ResourceRef{Kind: "ConfigMap", Name: name})
	}

	if len(resources) == 0 {
		return nil
	}

	spec := addonsv1.ClusterResourceSetSpec{
		Strategy:        string(addonsv1.ClusterResourceSetStrategyReconcile),
		Resources:       resources,
		ClusterSelector: metav1.LabelSelector{MatchLabels: map[string]string{provider.IDLabel: s.ID}},
	}

	return append(rendered, s.render(ResourceSet, s.Name+"-add-ons", spec))
}

// AddOnTarget implements provider.Provider.
func (s State) AddOnTarget() *addons.Target {
	return s.addOns.target
}

// WithSurvey implements provider.Provider.
func (s State) WithSurvey(survey *addons.Survey) provider.Provider {
	s.addOns.survey = survey

	return s
}

// ConfirmAddOnTarget implements provider.Provider. There is nothing to confirm, since kubeadm, and not these add-ons,
// gives the machines their address and their CA.
func (s State) ConfirmAddOnTarget(context.Context, client.Reader) (outcome.Outcome, error) {
	return outcome.Done(), nil
}

// AddOnsOutcome implements provider.Provider. It covers only the add-ons that the operator applies itself.
func (s State) AddOnsOutcome() outcome.Outcome {
	if len(s.addOns.fromSecrets) == 0 {
		return outcome.Done()
	}

	return addons.OutcomeOf(s.addOns.survey)
}

func (s State) addOnsCondition() metav1.Condition {
	names := s.addOnNames()
	if len(names) == 0 {
		return component.Condition(clusterv1.ConditionAddOns, false, "NoneConfigured",
			"the administrator has named no add-ons. "+
				"Nodes stay unready until the cluster has a CNI and a cloud controller")
	}

	problem := outcome.Worst(s.blocker, s.AddOnsOutcome())
	if problem.Reason == addons.ReasonMissing || problem.Reason == addons.ReasonInvalid {
		return component.Condition(clusterv1.ConditionAddOns, false, problem.Reason, problem.Message)
	}

	return component.Condition(clusterv1.ConditionAddOns, true, "Configured",
		fmt.Sprintf("%d add-ons are applied to the cluster", len(names)))
}
