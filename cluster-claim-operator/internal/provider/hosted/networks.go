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

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	podNetworkFlag     = "--cluster-cidr="
	serviceNetworkFlag = "--service-cluster-ip-range="
)

// version1Networks are those of every cluster that was created without a record of its networks.
var version1Networks = config.Networks{
	Pods:     netip.MustParsePrefix("10.244.0.0/16"),
	Services: netip.MustParsePrefix("10.96.0.0/16"),
}

// RecordedNetworks returns the networks of a cluster that has been created, given its ClusterManager's annotation.
//
// This is no component.Record, whose errors advise removing a damaged record. Without its record, a cluster would get
// the networks of format version 1.
func RecordedNetworks(record string) (config.Networks, error) {
	if record == "" {
		return version1Networks, nil
	}

	var networks config.Networks
	if err := json.Unmarshal([]byte(record), &networks); err != nil {
		return config.Networks{}, err
	}

	return config.ParseNetworks(networks.Pods.String(), networks.Services.String())
}

// networksOf returns a cluster's networks. The configured ones count only for a cluster that has not been created yet.
// A damaged record blocks the cluster, because a wrong guess would break every Service in it.
func networksOf(
	cluster rollout.Cluster, record string, configured config.Networks,
) (config.Networks, outcome.Outcome) {
	if record == "" && !cluster.StagesAreRecorded {
		return configured, outcome.Done()
	}

	networks, err := RecordedNetworks(record)
	if err != nil {
		return configured, outcome.Blocked("RecordDamaged",
			"the annotation %s is damaged: %v. An administrator has to orphan this ClusterManager, "+
				"and create it again from a backup",
			clusterv1.NetworksAnnotation, err)
	}

	return networks, outcome.Done()
}

// firstNetworks returns the networks to record. An orphaned control plane that a new ClusterManager takes back keeps
// the ones that it runs with.
func (s State) firstNetworks(ctx context.Context, live client.Reader) (config.Networks, error) {
	running := &appsv1.Deployment{}

	err := live.Get(ctx, s.key(controllerManager), running)
	if apierrors.IsNotFound(err) {
		return s.networks, nil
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
