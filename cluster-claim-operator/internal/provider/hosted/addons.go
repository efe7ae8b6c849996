package hosted

import (
	"context"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// AddOnTarget is nil while there is no API server to call, or no address to give the workers.
func (s State) AddOnTarget() *addons.Target {
	host, publicAPIPort := s.address(apiPort)
	_, publicTunnelPort := s.address(tunnelPort)
	login, issued := s.keys.Cluster.Leaves[admin]

	serves := s.deployments[apiServer].Status.ReadyReplicas > 0
	if !serves || !issued || host == "" || publicTunnelPort == 0 {
		return nil
	}

	return &addons.Target{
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

			Manifests:        s.manifests,
			ManifestsMissing: !s.missingAddOn.Done(),
			Variables:        map[string]string{"CLUSTER_NAME": s.Name, "CLUSTER_NAMESPACE": s.Namespace},
		},
	}
}

// ConfirmAddOnTarget keeps a cache that lags from giving the workers an earlier address or CA.
func (s State) ConfirmAddOnTarget(ctx context.Context, live client.Reader) (outcome.Outcome, error) {
	fresh := s
	fresh.service = &corev1.Service{}
	if err := live.Get(ctx, s.key(apiServer), fresh.service); client.IgnoreNotFound(err) != nil {
		return outcome.Outcome{}, err
	}

	var err error
	fresh.keys, _, err = readKeys(ctx, live, s.Home)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if reflect.DeepEqual(fresh.AddOnTarget(), s.AddOnTarget()) {
		return outcome.Done(), nil
	}

	return outcome.Waiting("CacheBehind",
		"waiting to see the control plane's Service and keys as they are").After(time.Second), nil
}

// Surveyed adds what has been found in the cluster.
func (s *State) Surveyed(survey *addons.Survey) {
	s.survey = survey
}

// JudgeAddOns is for a cluster that has nothing to apply.
func (s State) JudgeAddOns() outcome.Outcome {
	return outcome.Worst(s.missingAddOn, addons.Judge(s.survey))
}
