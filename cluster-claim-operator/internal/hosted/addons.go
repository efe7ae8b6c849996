package hosted

import (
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

// Surveyed adds what has been found in the cluster.
func (s *State) Surveyed(survey *addons.Survey) {
	s.survey = survey
}

// JudgeAddOns is for a cluster that has nothing to apply.
func (s State) JudgeAddOns() outcome.Outcome {
	return outcome.Worst(s.missingAddOn, addons.Judge(s.survey))
}
