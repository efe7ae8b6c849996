package hosted

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	podNetworkFlag     = "--cluster-cidr="
	serviceNetworkFlag = "--service-cluster-ip-range="
)

// version1Networks are those of every cluster that was created without a record of them.
var version1Networks = config.Networks{
	Pods:     netip.MustParsePrefix("10.244.0.0/16"),
	Services: netip.MustParsePrefix("10.96.0.0/16"),
}

// NetworksOf returns a cluster's networks, given its manager's record of them. The settings count only for
// a cluster that has yet to be created. A damaged record blocks, since a guess would strand every Service.
func NetworksOf(record string, created bool, settings config.Networks) (config.Networks, outcome.Outcome) {
	if record == "" && created {
		return version1Networks, outcome.Done()
	}

	if record == "" {
		return settings, outcome.Done()
	}

	var networks config.Networks
	err := json.Unmarshal([]byte(record), &networks)
	if err == nil {
		_, err = config.ParseNetworks(networks.Pods.String(), networks.Services.String())
	}

	if err != nil {
		return settings, outcome.Blocked("RecordDamaged",
			"the annotation %s is damaged: %v. An administrator has to orphan this ClusterManager, "+
				"and create it again from a backup",
			seal.NetworksAnnotation, err)
	}

	return networks, outcome.Done()
}

// FirstNetworks returns the networks to record. An orphaned control plane that a new manager takes back keeps its own.
func (s State) FirstNetworks(ctx context.Context, live client.Reader) (config.Networks, error) {
	running := &appsv1.Deployment{}

	err := live.Get(ctx, s.key(controllerManager), running)
	if apierrors.IsNotFound(err) {
		return s.Networks, nil
	}

	if err != nil {
		return config.Networks{}, fmt.Errorf("looking for an earlier control plane: %w", err)
	}

	networks, err := config.ParseNetworks(flagOf(running, podNetworkFlag), flagOf(running, serviceNetworkFlag))
	if err != nil {
		return config.Networks{}, fmt.Errorf("reading the networks of Deployment %s: %w", s.key(controllerManager), err)
	}

	return networks, nil
}

func flagOf(deployment *appsv1.Deployment, flag string) string {
	for _, container := range deployment.Spec.Template.Spec.Containers {
		for _, argument := range container.Args {
			if value, found := strings.CutPrefix(argument, flag); found {
				return value
			}
		}
	}

	return ""
}
