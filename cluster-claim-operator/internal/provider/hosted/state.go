// Package hosted runs a Kubernetes control plane as pods, in a namespace of its own, on an Etcd of etcd-druid's.
package hosted

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Etcd is all that is known here of etcd-druid.
var Etcd = foreignkind.Kind{APIVersion: "druid.gardener.cloud/v1alpha1", Name: "Etcd"}

const (
	apiServer         = "kube-apiserver"
	controllerManager = "kube-controller-manager"
	scheduler         = "kube-scheduler"

	etcdName    = "etcd"
	etcdSecret  = "etcd-client-tls"
	storeSecret = "etcd-store"

	apiPort    = 6443
	tunnelPort = 8132
)

// State is all that a pass knows about one control plane.
type State struct {
	rollout.Cluster
	// settings are the administrator's, with the cluster's own in place of those that it keeps.
	settings          config.Hosted
	operatorNamespace string
	// Home is its own namespace.
	Home     string
	Networks config.Networks
	// Obstacle is a kind or a Secret that is missing.
	Obstacle outcome.Outcome
	now      time.Time
	// These are empty if they do not exist.
	keys                keys
	service             *corev1.Service
	etcd                *unstructured.Unstructured
	etcdKeys, storeKeys *corev1.Secret
	deployments         map[string]*appsv1.Deployment

	pullSecrets    []corev1.Secret
	assignsUserIDs bool

	remains remains

	// manifests are the administrator's add-ons, and missingAddOn says if one does not exist.
	manifests    []addons.Manifest
	missingAddOn outcome.Outcome
	// survey is nil while the API server does not run, and in a preview.
	survey *addons.Survey
}

// HomeOf is the namespace for a cluster's ID. It does not follow from a name alone, so nobody can prepare it.
func HomeOf(id string) string { return "hosted-" + id }

// Observe only reads.
func Observe(
	ctx context.Context,
	view *component.View,
	settings config.Config,
	cluster rollout.Cluster,
	networks config.Networks,
) (State, error) {
	s := State{
		Cluster:           cluster,
		settings:          settings.Hosted.With(settingsOf(cluster)),
		operatorNamespace: settings.Namespace,
		Home:              HomeOf(cluster.ID),
		Networks:          networks,
		now:               time.Now(),
		etcd:              Etcd.New(),
		storeKeys:         &corev1.Secret{},
	}

	if err := s.readControlPlane(ctx, view); err != nil {
		return State{}, err
	}

	if err := s.readPullSecrets(ctx, view); err != nil {
		return State{}, err
	}

	var err error
	s.assignsUserIDs, err = view.AssignsUserIDs()
	if err != nil {
		return State{}, err
	}

	s.manifests, s.missingAddOn, err = addons.ReadManifests(ctx, view, settings.Namespace, s.settings.AddOns)
	if err != nil || view.Mode == component.Rendering {
		return s, err
	}

	if err := s.readStorage(ctx, view); err != nil {
		return State{}, err
	}

	if view.Mode == component.Reconciling && s.Obstacle.Done() {
		err = s.readRemains(ctx, view)
	}

	return s, err
}

func (s *State) readControlPlane(ctx context.Context, view *component.View) error {
	s.service = &corev1.Service{}
	if err := view.Get(ctx, s.key(apiServer), s.service); client.IgnoreNotFound(err) != nil {
		return err
	}

	s.etcdKeys = &corev1.Secret{}
	if err := view.Reference(ctx, s.key(etcdSecret), s.etcdKeys); client.IgnoreNotFound(err) != nil {
		return err
	}

	s.deployments = map[string]*appsv1.Deployment{}
	for _, name := range []string{apiServer, controllerManager, scheduler} {
		s.deployments[name] = &appsv1.Deployment{}
		if err := view.Get(ctx, s.key(name), s.deployments[name]); client.IgnoreNotFound(err) != nil {
			return err
		}
	}

	var err error
	s.keys, _, err = readKeys(ctx, view, s.Home)

	return err
}

func (s *State) readStorage(ctx context.Context, view *component.View) error {
	name, _, _ := unstructured.NestedString(s.settings.Etcd, "backup", "store", "secretRef", "name")
	if name != "" {
		err := view.Reference(ctx, client.ObjectKey{Namespace: s.operatorNamespace, Name: name}, s.storeKeys)
		if apierrors.IsNotFound(err) {
			s.Obstacle = outcome.Blocked("StoreSecretMissing",
				"the backups' Secret %s/%s does not exist. An administrator has to create it",
				s.operatorNamespace, name)
		} else if err != nil {
			return err
		}
	}

	served, err := view.Serves(s.etcd)
	if err != nil {
		return err
	}

	if !served {
		s.Obstacle = outcome.Blocked("EtcdDruidMissing",
			"a hosted control plane is stored in an Etcd, and this cluster has no such kind. Install etcd-druid")
		return nil
	}

	return client.IgnoreNotFound(view.Get(ctx, s.key(etcdName), s.etcd))
}

// settingsOf leaves a control plane of format version 1 its pods, which would otherwise restart.
func settingsOf(cluster rollout.Cluster) config.Settings {
	if recorded := cluster.Stages.ControlPlane.Settings; recorded != nil {
		return *recorded
	}

	settings := cluster.Settings
	settings.Pods = config.Pods{}

	return settings
}

// FirstSettings are the ones to record. An Etcd that has run without a quota of ours may be larger than the default one.
func (s State) FirstSettings() *config.Settings {
	settings := settingsOf(s.Cluster)
	if s.etcd.GetName() != "" && foreignkind.Text(s.etcd, "spec", "etcd", "quota") == "" {
		settings.Etcd = config.Merge(settings.Etcd, foreignkind.Fields{"etcd": foreignkind.Fields{"quota": nil}})
	}

	return &settings
}

func (s State) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: s.Home, Name: name}
}

func insideHost(home string) string { return apiServer + "." + home + ".svc" }

func serverAt(host string, port int32) string {
	return "https://" + net.JoinHostPort(host, fmt.Sprint(port))
}

// address is where owners and workers reach one of the Service's ports. The host is empty until there is one.
func (s State) address(servicePort int32) (host string, port int32) {
	switch s.settings.ServiceType { //nolint:exhaustive // The configuration allows no other.
	case corev1.ServiceTypeLoadBalancer:
		for _, ingress := range s.service.Status.LoadBalancer.Ingress {
			return cmp.Or(ingress.Hostname, ingress.IP), servicePort
		}
	case corev1.ServiceTypeNodePort:
		for _, open := range s.service.Spec.Ports {
			if open.Port == servicePort && open.NodePort != 0 {
				return s.settings.NodeAddress, open.NodePort
			}
		}
	default:
		return insideHost(s.Home), servicePort
	}

	return "", 0
}

// Health counts the API servers as masters.
func (s State) Health() rollout.Health {
	health := rollout.Health{
		ControlPlane: s.settled(apiServer),
		Rest:         outcome.Worst(s.settled(controllerManager), s.settled(scheduler)),
		Available:    s.etcdHealth(),
		Masters:      s.deployments[apiServer].Status.ReadyReplicas,
	}

	health.Started = s.started()
	health.Identity = s.identity()
	if s.survey != nil {
		health.Workers = s.survey.ReadyWorkers
	}

	if host, port := s.address(apiPort); host != "" {
		health.Endpoint = serverAt(host, port)
	} else {
		health.Available = outcome.Worst(health.Available, outcome.Waiting("NoAddress",
			"waiting for Service %s/%s to get an address", s.Home, apiServer))
	}

	return health
}

// started is true if more API servers are ready than there are outdated ones.
func (s State) started() bool {
	found := s.deployments[apiServer]
	status := found.Status

	current := found.Spec.Template.Annotations[revisionAnnotation] == s.podTemplate(apiServer).Annotations[revisionAnnotation]

	return current && status.ObservedGeneration == found.Generation && status.AvailableReplicas > status.Replicas-status.UpdatedReplicas
}

func (s State) settled(name string) outcome.Outcome {
	found := s.deployments[name]
	wanted := s.podTemplate(name)
	status := found.Status

	hasReported := status.ObservedGeneration == found.Generation
	isCurrent := found.Spec.Template.Annotations[revisionAnnotation] == wanted.Annotations[revisionAnnotation]
	isComplete := status.Replicas == s.MasterNum && status.UpdatedReplicas == s.MasterNum && status.AvailableReplicas == s.MasterNum

	if hasReported && isCurrent && isComplete {
		return outcome.Done()
	}

	// As a wait it stalls a little later, and leaves room for Kubernetes' own reason, where that is known.
	if hasReported && slices.ContainsFunc(status.Conditions, isPastDeadline) {
		return outcome.Waiting("PodsNotStarting",
			"the pods of %s do not become ready with %s. An administrator can see why in namespace %s",
			name, imagesOf(wanted), s.Home).Within(time.Minute)
	}

	return outcome.Waiting("PodsChanging", "waiting for %d ready pods of %s", s.MasterNum, name)
}

func isPastDeadline(condition appsv1.DeploymentCondition) bool {
	return condition.Reason == "ProgressDeadlineExceeded"
}

func (s State) etcdHealth() outcome.Outcome {
	// etcd-druid times its own waits, some of which are long.
	const patience = 2 * time.Hour

	stalled := foreignkind.Condition(s.etcd, component.ConditionStalled)
	if stalled.Status == metav1.ConditionTrue {
		return outcome.Blocked("EtcdStalled", "Etcd %s/%s needs an administrator: %s", s.Home, etcdName, stalled.Message)
	}

	ready := foreignkind.Condition(s.etcd, component.ConditionReady)
	if ready.Status == "" {
		return outcome.Waiting("EtcdNotReady",
			"waiting for etcd-druid to report on Etcd %s/%s. It has to run, and to watch every namespace",
			s.Home, etcdName)
	}

	if ready.Status != metav1.ConditionTrue {
		return outcome.Waiting("EtcdNotReady", "waiting for Etcd %s/%s: %s", s.Home, etcdName, ready.Message).Within(patience)
	}

	working := foreignkind.Condition(s.etcd, component.ConditionReconciling)
	if working.Status == metav1.ConditionTrue {
		return outcome.Waiting("EtcdChanging", "waiting for Etcd %s/%s: %s", s.Home, etcdName, working.Message).Within(patience)
	}

	return outcome.Done()
}

// Remove deletes the keys and the namespace, and with that the volumes. Backups stay in their store.
func (s State) Remove(ctx context.Context, pass *component.Pass) (outcome.Outcome, error) {
	if err := s.removeKeyCopy(ctx, pass); err != nil {
		return outcome.Outcome{}, err
	}

	home := &corev1.Namespace{}
	if err := pass.Live.Get(ctx, client.ObjectKey{Name: s.Home}, home); err != nil || home.Labels[homeLabel] != s.ID {
		if err := client.IgnoreNotFound(err); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	waiting := outcome.Waiting("ClusterDeleting", "waiting for namespace %s to go", s.Home).After(2 * time.Second)
	if home.DeletionTimestamp != nil {
		return waiting, nil
	}

	return waiting, pass.Delete(ctx, home)
}
