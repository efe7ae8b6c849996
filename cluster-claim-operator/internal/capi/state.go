// Package capi runs a cluster on AWS or vSphere, as Cluster API's objects.
package capi

import (
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/managed"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/loose"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// The kinds that are rendered.
var (
	Cluster           = loose.Kind{APIVersion: "cluster.x-k8s.io/v1beta2", Name: "Cluster"}
	MachineDeployment = loose.Kind{APIVersion: "cluster.x-k8s.io/v1beta2", Name: "MachineDeployment"}
	ControlPlane      = loose.Kind{APIVersion: "controlplane.cluster.x-k8s.io/v1beta2", Name: "KubeadmControlPlane"}
	JoinTemplate      = loose.Kind{APIVersion: "bootstrap.cluster.x-k8s.io/v1beta2", Name: "KubeadmConfigTemplate"}
	ResourceSet       = loose.Kind{APIVersion: "addons.cluster.x-k8s.io/v1beta2", Name: "ClusterResourceSet"}
	AWSCluster        = loose.Kind{APIVersion: infrastructure, Name: "AWSCluster"}
	AWSTemplate       = loose.Kind{APIVersion: infrastructure, Name: "AWSMachineTemplate"}
	VSphereCluster    = loose.Kind{APIVersion: infrastructure, Name: "VSphereCluster"}
	VSphereTemplate   = loose.Kind{APIVersion: infrastructure, Name: "VSphereMachineTemplate"}

	// Kinds are all of those.
	Kinds = []loose.Kind{Cluster, MachineDeployment, ControlPlane, JoinTemplate, ResourceSet, AWSCluster, AWSTemplate, VSphereCluster, VSphereTemplate}
)

const (
	infrastructure = "infrastructure.cluster.x-k8s.io/v1beta2"
	// IDLabel holds managed.Cluster.ID, on every part.
	IDLabel = "claims.quartet.dev/cluster-id"
)

// State is all that a pass knows about one cluster.
type State struct {
	managed.Cluster
	settings config.Config
	// Obstacle is a kind, a credential or an add-on that is missing.
	Obstacle outcome.Outcome
	vCenter  config.VCenter
	addOns   []corev1.ConfigMap
	// These are empty if they do not exist.
	cluster, controlPlane, workers *unstructured.Unstructured
	templates                      []unstructured.Unstructured
}

func (s State) controlPlaneName() string { return s.Name + "-control-plane" }
func (s State) workersName() string      { return s.Name + "-md-0" }

func (s State) infrastructureKinds() (cluster, template loose.Kind) {
	if s.Provider == clusterv1.ProviderAWS {
		return AWSCluster, AWSTemplate
	}
	return VSphereCluster, VSphereTemplate
}

func (s State) own() []client.ListOption {
	return []client.ListOption{client.InNamespace(s.Namespace), client.MatchingLabels{IDLabel: s.ID}}
}

// Observe only reads.
func Observe(ctx context.Context, view *component.View, settings config.Config, cluster managed.Cluster) (s State, err error) {
	s = State{Cluster: cluster, settings: settings, cluster: Cluster.New(), controlPlane: ControlPlane.New(), workers: MachineDeployment.New()}
	if err := errors.Join(s.readAddOns(ctx, view), s.readCredentials(ctx, view)); err != nil || view.Mode == component.Rendering {
		return s, err
	}
	infrastructureKind, templateKind := s.infrastructureKinds()
	for _, kind := range []loose.Kind{Cluster, MachineDeployment, ControlPlane, JoinTemplate, ResourceSet, infrastructureKind, templateKind} {
		if served, err := view.Serves(kind.New()); err != nil || !served {
			s.Obstacle = outcome.Blocked("ClusterAPIMissing", "this cluster does not serve %s in %s. Install Cluster API 1.11 or later, with kubeadm and the provider for %s", kind.Name, kind.APIVersion, s.Provider)
			return s, err
		}
	}
	for _, kind := range []loose.Kind{templateKind, JoinTemplate} {
		found, failure := kind.List(ctx, view, s.own()...)
		s.templates, err = append(s.templates, found...), errors.Join(err, failure)
	}
	return s, errors.Join(err, s.read(ctx, view))
}

func (s *State) read(ctx context.Context, reader client.Reader) (err error) {
	s.cluster, s.controlPlane, s.workers = Cluster.New(), ControlPlane.New(), MachineDeployment.New()
	for name, object := range map[string]client.Object{s.Name: s.cluster, s.controlPlaneName(): s.controlPlane, s.workersName(): s.workers} {
		err = errors.Join(err, client.IgnoreNotFound(reader.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: name}, object)))
	}
	return err
}

func (s *State) readAddOns(ctx context.Context, view *component.View) error {
	names := s.settings.VSphere.AddOns
	if s.Provider == clusterv1.ProviderAWS {
		names = s.settings.AWS.AddOns
	}
	for _, name := range names {
		addOn := corev1.ConfigMap{}
		if err := view.Reference(ctx, client.ObjectKey{Namespace: s.settings.Namespace, Name: name}, &addOn); client.IgnoreNotFound(err) != nil {
			return err
		} else if err == nil {
			s.addOns = append(s.addOns, addOn)
		} else if view.Mode == component.Reconciling {
			s.Obstacle = outcome.Blocked("AddOnMissing", "the add-on %s is no ConfigMap in namespace %s. An administrator has to create it", name, s.settings.Namespace)
		}
	}
	return nil
}

// readCredentials only looks that they are there. The provider reads them itself, so they are copied nowhere.
func (s *State) readCredentials(ctx context.Context, view *component.View) error {
	if s.Provider != clusterv1.ProviderVSphere {
		return nil
	} else if s.vCenter, _ = s.settings.VSphere.VCenterFor(s.Cluster.Cluster); s.vCenter.Identity != "" || view.Mode != component.Reconciling {
		return nil
	}
	var login struct{ Username, Password any }
	secret := &corev1.Secret{}
	namespace, name, _ := strings.Cut(s.settings.VSphere.Credentials, "/")
	err := view.Reference(ctx, client.ObjectKey{Namespace: namespace, Name: name}, secret)
	if yaml.Unmarshal(secret.Data["credentials.yaml"], &login) != nil || login.Username == nil || login.Password == nil {
		s.Obstacle = outcome.Blocked("CredentialsMissing", "Secret %s/%s has no credentials.yaml with a username and a password. An administrator has to mend it, or give the vCenter an identity", namespace, name)
	}
	return client.IgnoreNotFound(err)
}

// AddOns is the condition that says whether the cluster gets any.
func (s State) AddOns() metav1.Condition {
	if len(s.addOns) == 0 {
		return component.Condition(clusterv1.ConditionAddOns, false, "NoneConfigured", "the administrator has named no add-ons. Nodes stay unready until the cluster has a CNI and a cloud controller")
	}
	return component.Condition(clusterv1.ConditionAddOns, true, "Configured", fmt.Sprintf("%d add-ons are applied to the cluster", len(s.addOns)))
}
