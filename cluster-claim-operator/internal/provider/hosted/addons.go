package hosted

import (
	"context"
	"fmt"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const noCNIMessage = "the administrator has named no CNI in hosted.addOns, " +
	"so workers stay unready until you install one"

// AddOnTarget implements provider.Provider. It returns nil while there is no API server to call, or no address to
// give the workers.
func (s State) AddOnTarget() *addons.Target {
	host, publicAPIPort := s.publicAddress(apiPort)
	_, publicTunnelPort := s.publicAddress(tunnelPort)
	login, hasLogin := s.keys.Cluster.Leaves[adminLeaf]

	canCall := hasLogin && s.deployments[apiServer].Status.ReadyReplicas > 0
	hasAddress := host != "" && publicTunnelPort != 0

	if !canCall || !hasAddress {
		return nil
	}

	// kube-proxy must never be newer than any API server, so it is upgraded with the rest.
	version := s.Stages.Rest.Version

	return &addons.Target{
		Server: serverURL(serviceHost(s.ownNamespace), apiPort),
		Login:  login,
		Settings: addons.Settings{
			Version:        version,
			KubeProxyImage: s.kubernetesImage("kube-proxy", version),
			Images:         s.settings.Images,
			Networks:       s.networks,
			Host:           host,
			APIPort:        publicAPIPort,
			TunnelPort:     publicTunnelPort,
			CA:             s.keys.Cluster.Bundle(),

			Manifests:        s.manifests,
			ManifestsMissing: !s.missingAddOn.Done(),
			Variables:        map[string]string{"CLUSTER_NAME": s.Name, "CLUSTER_NAMESPACE": s.Namespace},
		},
	}
}

// WithSurvey implements provider.Provider.
func (s State) WithSurvey(survey *addons.Survey) provider.Provider {
	s.survey = survey

	return s
}

// ConfirmAddOnTarget implements provider.Provider. A cache that lags must not give the workers an earlier address or
// an earlier CA.
func (s State) ConfirmAddOnTarget(ctx context.Context, live client.Reader) (outcome.Outcome, error) {
	service := &corev1.Service{}
	if err := live.Get(ctx, s.key(apiServer), service); client.IgnoreNotFound(err) != nil {
		return outcome.Outcome{}, fmt.Errorf("reading Service %s: %w", s.key(apiServer), err)
	}

	stored, _, err := readKeys(ctx, live, s.ownNamespace)
	if err != nil {
		return outcome.Outcome{}, err
	}

	fresh := s
	fresh.service = service
	fresh.keys = stored

	if reflect.DeepEqual(fresh.AddOnTarget(), s.AddOnTarget()) {
		return outcome.Done(), nil
	}

	waiting := outcome.Waiting("CacheBehind", "waiting to see the control plane's Service and keys as they are")

	return waiting.After(time.Second), nil
}

// AddOnsOutcome implements provider.Provider.
func (s State) AddOnsOutcome() outcome.Outcome {
	return outcome.Worst(s.missingAddOn, addons.OutcomeOf(s.survey))
}

func (s State) addOnsCondition() metav1.Condition {
	if len(s.settings.AddOns) == 0 {
		return component.Condition(clusterv1.ConditionAddOns, false, "NoneConfigured", noCNIMessage)
	}

	isInvalid := s.survey != nil && s.survey.InvalidManifest != ""
	if isInvalid || !s.missingAddOn.Done() {
		problem := s.AddOnsOutcome()

		return component.Condition(clusterv1.ConditionAddOns, false, problem.Reason, problem.Message)
	}

	return component.Condition(clusterv1.ConditionAddOns, true, "Configured",
		fmt.Sprintf("%d add-ons are applied to the cluster", len(s.settings.AddOns)))
}
