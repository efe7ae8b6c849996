package hosted

import (
	"context"
	"fmt"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/poll"
)

const (
	surveyDeadline = 20 * time.Second
	repairDeadline = time.Minute
	// pollPeriod is the longest time between two surveys, and between two tries to repair.
	pollPeriod = 30 * time.Second
)

// AddOns keeps the add-ons of all hosted clusters. Reading and writing both happen in the background: an
// owner's webhook can make any write hang, and that must hold up no other cluster.
type AddOns struct {
	surveys *poll.Poller[addons.Target, addons.Survey]
	repairs *poll.Poller[addons.Target, []addons.Failure]
}

// NewAddOns returns one that does nothing until a controller starts its Sources.
func NewAddOns(clusters addons.Clusters) *AddOns {
	survey := func(ctx context.Context, target addons.Target) addons.Survey {
		return clusters.Survey(ctx, target)
	}

	repair := func(ctx context.Context, target addons.Target) []addons.Failure {
		// The owner may have taken an object over since the last survey.
		fresh := clusters.Survey(ctx, target)
		if len(fresh.Outdated) == 0 {
			return nil
		}

		return clusters.Apply(ctx, target, fresh)
	}

	return &AddOns{surveys: poll.New(surveyDeadline, survey), repairs: poll.New(repairDeadline, repair)}
}

// Sources start a pass when a cluster has changed.
func (a *AddOns) Sources() []source.Source {
	return []source.Source{a.repairs, a.surveys}
}

// Forget stops all calls to a manager's cluster.
func (a *AddOns) Forget(manager client.ObjectKey) {
	a.surveys.Forget(manager)
	a.repairs.Forget(manager)
}

func (s *State) readManifests(ctx context.Context, view *component.View, namespace string) error {
	var manifests []addons.Manifest

	for _, name := range s.settings.AddOns {
		key := client.ObjectKey{Namespace: namespace, Name: name}
		configMap := &corev1.ConfigMap{}

		err := view.Reference(ctx, key, configMap)
		if apierrors.IsNotFound(err) {
			s.missingAddOn = key
			return nil
		}
		if err != nil {
			return fmt.Errorf("reading the add-on %s: %w", name, err)
		}

		manifests = append(manifests, addons.ManifestsOf(configMap)...)
	}

	s.manifests = manifests

	return nil
}

func (s State) managerKey() client.ObjectKey {
	return client.ObjectKey{Namespace: s.Namespace, Name: s.Name}
}

// addOnTarget returns false while there is no API server to call, or no address to give the workers.
func (s State) addOnTarget() (addons.Target, bool) {
	host, publicAPIPort := s.address(apiPort)
	_, publicTunnelPort := s.address(tunnelPort)
	login, issued := s.keys.Cluster.Leaves[admin]

	serves := s.deployments[apiServer].Status.ReadyReplicas > 0
	if !serves || !issued || host == "" || publicTunnelPort == 0 {
		return addons.Target{}, false
	}

	return addons.Target{
		Server: serverAt(insideHost(s.Home), apiPort),
		Login:  login,
		Settings: addons.Settings{
			// kube-proxy must never be newer than an API server.
			Version:        s.Stages.Rest.Version,
			KubeProxyImage: s.kubernetesImage("kube-proxy", s.Stages.Rest.Version),
			Images:         s.settings.Images,
			Networks:       s.Networks,
			Host:           host,
			APIPort:        publicAPIPort,
			TunnelPort:     publicTunnelPort,
			CA:             s.keys.Cluster.Bundle(),
			Manifests:      s.manifests,

			ManifestsMissing: s.missingAddOn.Name != "",
		},
	}, true
}

// Observe adds the latest survey to the state. Until there is one of the cluster as it should now be, it
// returns component.ErrNotObserved.
func (a *AddOns) Observe(s *State) error {
	target, reachable := s.addOnTarget()
	if !reachable {
		a.Forget(s.managerKey())
		return nil
	}

	sample := a.surveys.Track(s.managerKey(), target, pollPeriod)
	if sample == nil || !reflect.DeepEqual(sample.Target, target) {
		a.repairs.Forget(s.managerKey())
		return component.ErrNotObserved
	}

	s.survey = &sample.Result

	return nil
}

// Keep has the add-ons repaired for as long as any is missing or differs.
func (a *AddOns) Keep(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if s.survey == nil || len(s.survey.Outdated) == 0 {
		a.repairs.Forget(s.managerKey())
		return s.judgeAddOns(), nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	target, _ := s.addOnTarget()

	var failures []addons.Failure
	if last := a.repairs.Track(s.managerKey(), target, pollPeriod); last != nil {
		failures = last.Result
	}

	return judgeRepair(s.survey.Outdated[0], failures), nil
}

// judgeAddOns is for a cluster that has nothing to apply.
func (s State) judgeAddOns() outcome.Outcome {
	switch {
	case s.missingAddOn.Name != "":
		return outcome.Blocked("AddOnMissing", "the add-on %s is no ConfigMap in namespace %s. An administrator has to create it",
			s.missingAddOn.Name, s.missingAddOn.Namespace)
	case s.survey == nil:
		return outcome.Waiting("APIServerNotReady", "waiting for the API server to be ready and have an address")
	case s.survey.Problem != "":
		return outcome.Waiting("APIServerNotAnswering", "the operator cannot read the cluster: %s", s.survey.Problem)
	case s.survey.InvalidManifest != "":
		return outcome.Blocked("AddOnInvalid", "an administrator has to correct %s", s.survey.InvalidManifest)
	}

	return outcome.Done()
}

func judgeRepair(outdated addons.ID, failures []addons.Failure) outcome.Outcome {
	for _, failure := range failures {
		if failure.Refused {
			return outcome.Blocked("AddOnRefused",
				"the cluster has refused %s: %s. Remove the cause in the cluster, or have an administrator correct the add-on",
				failure.Object, failure.Message)
		}
	}

	if len(failures) > 0 {
		return outcome.Waiting("AddOnNotApplied", "cannot apply %s yet: %s", failures[0].Object, failures[0].Message)
	}

	return outcome.Waiting("ApplyingAddOns", "applying %s. If something in the cluster keeps changing it, remove its label %s",
		outdated, addons.Label)
}
