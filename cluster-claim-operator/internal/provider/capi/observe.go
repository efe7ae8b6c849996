package capi

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	controlplanev1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	capiv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// State is all that a pass knows about one cluster. It implements provider.Provider.
type State struct {
	rollout.Cluster
	config  config.Config
	vCenter config.VCenter
	// blocker names a CRD, a credential or an add-on that is missing.
	blocker outcome.Outcome

	found objects
	// templates are the cluster's machine and bootstrap templates, outdated ones too.
	templates []unstructured.Unstructured
	addOns    addOns
}

// objects are the main objects of a cluster. One that does not exist is empty, and never nil.
type objects struct {
	cluster        *capiv1.Cluster
	controlPlane   *controlplanev1.KubeadmControlPlane
	workers        *capiv1.MachineDeployment
	infrastructure *unstructured.Unstructured

	// These are the same two objects as the API server has them. See found.go for why that is needed.
	rawControlPlane *unstructured.Unstructured
	rawWorkers      *unstructured.Unstructured
}

// Observe reads a cluster's objects, and the administrator's credentials and add-ons.
func Observe(
	ctx context.Context, view *component.View, settings config.Config, cluster rollout.Cluster,
) (State, error) {
	state := State{Cluster: cluster, config: settings}
	state.found = state.noObjects()

	if err := state.observeVCenter(ctx, view); err != nil {
		return State{}, err
	}

	if view.Mode != component.Rendering {
		if err := state.observeObjects(ctx, view); err != nil {
			return State{}, err
		}
	}

	if err := state.observeAddOns(ctx, view); err != nil {
		return State{}, err
	}

	if !state.StagesAreRecorded {
		if err := state.previewFirstStages(ctx, view); err != nil {
			return State{}, err
		}
	}

	return state, nil
}

// previewFirstStages lets the commands plan and render show what FirstRecords would find.
func (s *State) previewFirstStages(ctx context.Context, view *component.View) error {
	if view.Mode == component.Rendering {
		s.blocker = outcome.Worst(s.blocker, checkPlacement(s.Stages.Placement))
	}

	if view.Mode != component.Planning || !s.blocker.Done() {
		return nil
	}

	// The plan of an adoption has to show the machines as they will be kept.
	stages, result, err := s.firstStages(ctx, view.Live())
	if err != nil {
		return err
	}

	s.Stages = stages
	s.blocker = result

	return nil
}

// observeVCenter only checks that the credentials are there. The vSphere provider reads them itself, so the operator
// copies them nowhere.
func (s *State) observeVCenter(ctx context.Context, view *component.View) error {
	if s.isOnAWS() {
		return nil
	}

	// The ClusterManager reports a vCenter that is not allowed as an invalid spec.
	s.vCenter, _ = s.config.VSphere.VCenterFor(s.Cluster.Cluster)
	if s.vCenter.Identity != "" || view.Mode != component.Reconciling {
		return nil
	}

	namespace, name, _ := strings.Cut(s.config.VSphere.Credentials, "/")
	key := client.ObjectKey{Namespace: namespace, Name: name}

	secret := &corev1.Secret{}
	if err := view.Reference(ctx, key, secret); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading Secret %s: %w", key, err)
	}

	if !hasLogin(secret) {
		s.blocker = outcome.Blocked("CredentialsMissing",
			"Secret %s has no credentials.yaml with a username and a password. "+
				"An administrator has to mend it, or give the vCenter an identity", key)
	}

	return nil
}

func hasLogin(secret *corev1.Secret) bool {
	// YAML reads a password of digits as a number, so the values may have any type.
	var login struct{ Username, Password any }
	if err := yaml.Unmarshal(secret.Data["credentials.yaml"], &login); err != nil {
		return false
	}

	return login.Username != nil && login.Password != nil
}

func (s *State) observeObjects(ctx context.Context, view *component.View) error {
	installed, err := s.checkCRDs(view)
	if err != nil {
		return err
	}

	if !installed.Done() {
		s.blocker = installed

		return nil
	}

	for _, kind := range []foreignkind.Kind{s.machineTemplateKind(), JoinTemplate} {
		templates, err := kind.List(ctx, view, s.ownObjects()...)
		if err != nil {
			return err
		}

		s.templates = append(s.templates, templates...)
	}

	s.found, err = s.readObjects(ctx, view)
	if err != nil {
		return err
	}

	if s.found.allExist() || !s.Stages.MayHoldData() {
		return nil
	}

	// The cache lacks an object that has not been adopted yet, or whose labels were removed. Taking it for lost would
	// stall the cluster, or replace its machines.
	s.found, err = s.readObjects(ctx, view.Live())

	return err
}

func (s State) checkCRDs(view *component.View) (outcome.Outcome, error) {
	needed := []foreignkind.Kind{
		Cluster, MachineDeployment, HealthCheck, ControlPlane, JoinTemplate, ResourceSet,
		s.infrastructureKind(), s.machineTemplateKind(),
	}

	for _, kind := range needed {
		isServed, err := view.Serves(kind.New())
		if err != nil {
			return outcome.Outcome{}, err
		}

		if !isServed {
			return outcome.Blocked("ClusterAPIMissing",
				"this cluster does not serve %s in %s. "+
					"Install Cluster API 1.11 or later, with kubeadm and the provider for %s",
				kind.Name, kind.APIVersion, s.Provider), nil
		}
	}

	return outcome.Done(), nil
}

// ownObjects selects the objects that the operator has made for this very cluster.
func (s State) ownObjects() []client.ListOption {
	return []client.ListOption{client.InNamespace(s.Namespace), client.MatchingLabels{provider.IDLabel: s.ID}}
}

func (s State) noObjects() objects {
	return objects{
		cluster:         &capiv1.Cluster{},
		controlPlane:    &controlplanev1.KubeadmControlPlane{},
		workers:         &capiv1.MachineDeployment{},
		infrastructure:  s.infrastructureKind().New(),
		rawControlPlane: ControlPlane.New(),
		rawWorkers:      MachineDeployment.New(),
	}
}

func (s State) readObjects(ctx context.Context, reader client.Reader) (objects, error) {
	found := s.noObjects()
	rawCluster := Cluster.New()

	reads := []struct {
		name string
		raw  *unstructured.Unstructured
		// typed is nil for a kind that has no Go type here.
		typed any
	}{
		{name: s.Name, raw: rawCluster, typed: found.cluster},
		{name: s.Name, raw: found.infrastructure},
		{name: s.controlPlaneName(), raw: found.rawControlPlane, typed: found.controlPlane},
		{name: s.workersName(), raw: found.rawWorkers, typed: found.workers},
	}

	for _, read := range reads {
		kind := read.raw.GetKind()

		err := reader.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: read.name}, read.raw)
		if client.IgnoreNotFound(err) != nil {
			return objects{}, fmt.Errorf("reading %s %s: %w", kind, read.name, err)
		}

		if read.typed == nil {
			continue
		}

		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(read.raw.Object, read.typed); err != nil {
			return objects{}, fmt.Errorf("decoding %s %s: %w", kind, read.name, err)
		}
	}

	return found, nil
}

func (o objects) allExist() bool {
	return exists(o.cluster) && exists(o.infrastructure) && exists(o.controlPlane) && exists(o.workers)
}

func exists(object metav1.Object) bool {
	return object.GetName() != ""
}

// Blocker implements provider.Provider.
func (s State) Blocker() outcome.Outcome {
	return s.blocker
}
