// Package capi runs a cluster on AWS or vSphere, as Cluster API's objects.
package capi

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// The kinds that are rendered.
var (
	Cluster           = foreignkind.Kind{APIVersion: "cluster.x-k8s.io/v1beta2", Name: "Cluster"}
	MachineDeployment = foreignkind.Kind{APIVersion: "cluster.x-k8s.io/v1beta2", Name: "MachineDeployment"}
	HealthCheck       = foreignkind.Kind{APIVersion: "cluster.x-k8s.io/v1beta2", Name: "MachineHealthCheck"}
	ControlPlane      = foreignkind.Kind{
		APIVersion: "controlplane.cluster.x-k8s.io/v1beta2",
		Name:       "KubeadmControlPlane",
	}
	JoinTemplate = foreignkind.Kind{
		APIVersion: "bootstrap.cluster.x-k8s.io/v1beta2",
		Name:       "KubeadmConfigTemplate",
	}
	ResourceSet     = foreignkind.Kind{APIVersion: "addons.cluster.x-k8s.io/v1beta2", Name: "ClusterResourceSet"}
	AWSCluster      = foreignkind.Kind{APIVersion: infrastructure, Name: "AWSCluster"}
	AWSTemplate     = foreignkind.Kind{APIVersion: infrastructure, Name: "AWSMachineTemplate"}
	VSphereCluster  = foreignkind.Kind{APIVersion: infrastructure, Name: "VSphereCluster"}
	VSphereTemplate = foreignkind.Kind{APIVersion: infrastructure, Name: "VSphereMachineTemplate"}

	// Kinds are all of those.
	Kinds = []foreignkind.Kind{Cluster, MachineDeployment, HealthCheck, ControlPlane, JoinTemplate, ResourceSet, AWSCluster, AWSTemplate, VSphereCluster, VSphereTemplate}
)

const (
	infrastructure = "infrastructure.cluster.x-k8s.io/v1beta2"
	// IDLabel holds managed.Cluster.ID, on every part.
	IDLabel = "claims.quartet.dev/cluster-id"
)

// State is all that a pass knows about one cluster.
type State struct {
	rollout.Cluster
	settings config.Config
	// Obstacle is a kind, a credential or an add-on that is missing.
	Obstacle outcome.Outcome
	vCenter  config.VCenter

	// These are empty if they do not exist.
	cluster, infrastructure *unstructured.Unstructured
	controlPlane, workers   *unstructured.Unstructured
	templates               []unstructured.Unstructured

	addOns addOns
}

func (s State) controlPlaneName() string { return s.Name + "-control-plane" }
func (s State) workersName() string      { return s.Name + "-md-0" }

func (s State) infrastructureKinds() (cluster, template foreignkind.Kind) {
	if s.Provider == clusterv1.ProviderAWS {
		return AWSCluster, AWSTemplate
	}

	return VSphereCluster, VSphereTemplate
}

func (s State) own() []client.ListOption {
	return []client.ListOption{client.InNamespace(s.Namespace), client.MatchingLabels{IDLabel: s.ID}}
}

// Observe only reads.
func Observe(
	ctx context.Context, view *component.View, settings config.Config, cluster rollout.Cluster,
) (State, error) {
	s := State{Cluster: cluster, settings: settings}
	s.forgetParts()

	if err := s.readCredentials(ctx, view); err != nil {
		return State{}, err
	}

	if view.Mode != component.Rendering {
		if err := s.readParts(ctx, view); err != nil {
			return State{}, err
		}
	}

	err := s.readAddOns(ctx, view)

	return s, err
}

func (s *State) readParts(ctx context.Context, view *component.View) error {
	infrastructureKind, templateKind := s.infrastructureKinds()

	for _, kind := range []foreignkind.Kind{Cluster, MachineDeployment, HealthCheck, ControlPlane, JoinTemplate, ResourceSet, infrastructureKind, templateKind} {
		served, err := view.Serves(kind.New())
		if err != nil || !served {
			s.Obstacle = outcome.Blocked("ClusterAPIMissing",
				"this cluster does not serve %s in %s. "+
					"Install Cluster API 1.11 or later, with kubeadm and the provider for %s",
				kind.Name, kind.APIVersion, s.Provider)

			return err
		}
	}

	for _, kind := range []foreignkind.Kind{templateKind, JoinTemplate} {
		found, err := kind.List(ctx, view, s.own()...)
		if err != nil {
			return err
		}

		s.templates = append(s.templates, found...)
	}

	if err := s.read(ctx, view); err != nil {
		return err
	}

	// The cache lacks a part that is yet to be adopted, or whose labels were removed. Taking it for lost would
	// stall the cluster, or replace its machines.
	incomplete := !exists(s.cluster) || !exists(s.infrastructure) || !exists(s.controlPlane) || !exists(s.workers)
	if incomplete && s.Stages.MayHoldData() {
		return s.read(ctx, view.Live())
	}

	return nil
}

// HasInfrastructure is true while the cluster's network and load balancer are described.
func (s State) HasInfrastructure() bool { return exists(s.infrastructure) }

func exists(part *unstructured.Unstructured) bool { return part.GetName() != "" }

func (s *State) forgetParts() {
	infrastructureKind, _ := s.infrastructureKinds()

	s.cluster = Cluster.New()
	s.infrastructure = infrastructureKind.New()
	s.controlPlane = ControlPlane.New()
	s.workers = MachineDeployment.New()
}

func (s *State) read(ctx context.Context, reader client.Reader) error {
	s.forgetParts()

	for part, name := range map[*unstructured.Unstructured]string{
		s.cluster:        s.Name,
		s.infrastructure: s.Name,
		s.controlPlane:   s.controlPlaneName(),
		s.workers:        s.workersName(),
	} {
		if err := reader.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: name}, part); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("reading %s %s: %w", part.GetKind(), name, err)
		}
	}

	return nil
}

// readCredentials only looks that they are there. The provider reads them itself, so they are copied nowhere.
func (s *State) readCredentials(ctx context.Context, view *component.View) error {
	if s.Provider != clusterv1.ProviderVSphere {
		return nil
	}

	s.vCenter, _ = s.settings.VSphere.VCenterFor(s.Cluster.Cluster)
	if s.vCenter.Identity != "" || view.Mode != component.Reconciling {
		return nil
	}

	var login struct{ Username, Password any }
	secret := &corev1.Secret{}
	namespace, name, _ := strings.Cut(s.settings.VSphere.Credentials, "/")
	err := view.Reference(ctx, client.ObjectKey{Namespace: namespace, Name: name}, secret)

	if yaml.Unmarshal(secret.Data["credentials.yaml"], &login) != nil || login.Username == nil || login.Password == nil {
		s.Obstacle = outcome.Blocked("CredentialsMissing",
			"Secret %s/%s has no credentials.yaml with a username and a password. "+
				"An administrator has to mend it, or give the vCenter an identity", namespace, name)
	}

	return client.IgnoreNotFound(err)
}

// Conditions are those of a cluster of machines.
func (s State) Conditions() []metav1.Condition {
	conditions := []metav1.Condition{
		s.addOnsCondition(),
		component.Condition(clusterv1.ConditionBackedUp, false, "NotSupported",
			"the operator does not back up a cluster of machines. Run a backup tool in it"),
	}

	if s.Provider == clusterv1.ProviderAWS {
		conditions = append(conditions, s.apiServerRestricted())
	}

	return conditions
}
