package hosted

import (
	"context"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// State is all that a pass knows about one control plane. It implements provider.Provider.
type State struct {
	rollout.Cluster
	// ownNamespace holds the control plane. Namespace is that of the ClusterManager.
	ownNamespace      string
	operatorNamespace string
	// settings are the administrator's, with the cluster's own in place of those that it keeps.
	settings config.Hosted
	networks config.Networks
	now      time.Time
	// blocker names a CRD or a Secret that is missing, or a record that is damaged.
	blocker outcome.Outcome

	// An object that does not exist is empty, and never nil.
	service     *corev1.Service
	deployments map[string]*appsv1.Deployment
	etcd        *unstructured.Unstructured
	etcdLogin   *corev1.Secret
	storeLogin  *corev1.Secret
	keyring     *corev1.Secret
	// keys are the content of the keyring.
	keys keys

	pullSecrets []corev1.Secret
	// assignsUserIDs is true on OpenShift, where a pod must not choose its user.
	assignsUserIDs bool
	existing       existing

	// manifests are the administrator's add-ons. missingAddOn is blocked if one of them does not exist.
	manifests    []addons.Manifest
	missingAddOn outcome.Outcome
	// survey is nil while the API server does not run, and in a preview.
	survey *addons.Survey
}

// Observe reads a control plane's objects, and the administrator's Secrets and add-ons. networksRecord is the
// ClusterManager's annotation with the cluster's networks.
func Observe(
	ctx context.Context, view *component.View, settings config.Config, cluster rollout.Cluster, networksRecord string,
) (State, error) {
	networks, recordOutcome := networksOf(cluster, networksRecord, settings.Hosted.Networks)

	state := State{
		Cluster:           cluster,
		ownNamespace:      NamespaceFor(cluster.ID),
		operatorNamespace: settings.Namespace,
		settings:          settings.Hosted.With(settingsOf(cluster)),
		networks:          networks,
		now:               time.Now(),
		etcd:              Etcd.New(),
		storeLogin:        &corev1.Secret{},
	}

	if err := state.observeControlPlane(ctx, view); err != nil {
		return State{}, err
	}

	if err := state.observeHostingCluster(ctx, view); err != nil {
		return State{}, err
	}

	if view.Mode != component.Rendering {
		if err := state.observeStorage(ctx, view); err != nil {
			return State{}, err
		}
	}

	if view.Mode == component.Reconciling && state.blocker.Done() {
		if err := state.observeExisting(ctx, view); err != nil {
			return State{}, err
		}
	}

	state.blocker = outcome.Worst(recordOutcome, state.blocker)

	return state, nil
}

func (s *State) observeControlPlane(ctx context.Context, view *component.View) error {
	s.service = &corev1.Service{}
	if err := view.Get(ctx, s.key(apiServer), s.service); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading Service %s: %w", s.key(apiServer), err)
	}

	s.etcdLogin = &corev1.Secret{}
	if err := view.Reference(ctx, s.key(etcdSecret), s.etcdLogin); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading Secret %s: %w", s.key(etcdSecret), err)
	}

	s.deployments = map[string]*appsv1.Deployment{}
	for _, name := range programs {
		deployment := &appsv1.Deployment{}
		if err := view.Get(ctx, s.key(name), deployment); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("reading Deployment %s: %w", s.key(name), err)
		}

		s.deployments[name] = deployment
	}

	var err error
	s.keys, s.keyring, err = readKeys(ctx, view, s.ownNamespace)

	return err
}

// observeHostingCluster reads what the administrator and the platform provide.
func (s *State) observeHostingCluster(ctx context.Context, view *component.View) error {
	var err error

	s.pullSecrets, err = s.readPullSecrets(ctx, view)
	if err != nil {
		return err
	}

	s.assignsUserIDs, err = view.AssignsUserIDs()
	if err != nil {
		return err
	}

	s.manifests, s.missingAddOn, err = addons.ReadManifests(ctx, view, s.operatorNamespace, s.settings.AddOns)

	return err
}

// readPullSecrets skips one that is missing, as the kubelet does. A pod that then cannot pull its image says so.
func (s State) readPullSecrets(ctx context.Context, view *component.View) ([]corev1.Secret, error) {
	var secrets []corev1.Secret

	for _, reference := range s.settings.Pods.ImagePullSecrets {
		key := client.ObjectKey{Namespace: s.operatorNamespace, Name: reference.Name}

		var secret corev1.Secret

		err := view.Reference(ctx, key, &secret)
		if apierrors.IsNotFound(err) {
			continue
		}

		if err != nil {
			return nil, fmt.Errorf("reading Secret %s: %w", key, err)
		}

		// A mistyped name must not get another Secret copied, such as the seal key.
		if secret.Type == corev1.SecretTypeDockerConfigJson || secret.Type == corev1.SecretTypeDockercfg {
			secrets = append(secrets, secret)
		}
	}

	return secrets, nil
}

func (s *State) observeStorage(ctx context.Context, view *component.View) error {
	if err := s.observeStoreLogin(ctx, view); err != nil {
		return err
	}

	isServed, err := view.Serves(s.etcd)
	if err != nil {
		return err
	}

	if !isServed {
		s.blocker = outcome.Blocked("EtcdDruidMissing",
			"a hosted control plane is stored in an Etcd, and this cluster has no such kind. Install etcd-druid")

		return nil
	}

	if err := view.Get(ctx, s.key(etcdName), s.etcd); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading Etcd %s: %w", s.key(etcdName), err)
	}

	return nil
}

func (s *State) observeStoreLogin(ctx context.Context, view *component.View) error {
	name, _, _ := unstructured.NestedString(s.settings.Etcd, "backup", "store", "secretRef", "name")
	if name == "" {
		return nil
	}

	key := client.ObjectKey{Namespace: s.operatorNamespace, Name: name}

	err := view.Reference(ctx, key, s.storeLogin)
	if apierrors.IsNotFound(err) {
		s.blocker = outcome.Blocked("StoreSecretMissing",
			"the backups' Secret %s does not exist. An administrator has to create it", key)

		return nil
	}

	if err != nil {
		return fmt.Errorf("reading Secret %s: %w", key, err)
	}

	return nil
}

// Blocker implements provider.Provider.
func (s State) Blocker() outcome.Outcome {
	return s.blocker
}
