package rollout

import (
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Cluster is an approved cluster, with how far its rollout has got.
type Cluster struct {
	clusterspec.Cluster
	Namespace string
	// ID tells the cluster from an earlier one of the same name. See provider.ClusterID.
	ID string

	// Stages are what the parts run now. Until StagesAreRecorded, they are those of a new cluster.
	Stages            Stages
	StagesAreRecorded bool
	// ReportedVersion is the version in the ClusterManager's status.
	ReportedVersion string

	// Settings are those that a new cluster would get.
	Settings config.Settings
	// UpdateSettings is true if somebody has asked for this cluster to get them too.
	UpdateSettings bool
}

// Health is what a provider reports about a cluster, measured against its present Stages.
type Health struct {
	// ControlPlane and Rest are done once all of that part is up to date and ready.
	ControlPlane outcome.Outcome
	Rest         outcome.Outcome
	// Available is done while the cluster as a whole serves.
	Available outcome.Outcome
	// Started is true once any API server of the control plane's stage is ready.
	Started bool

	// Masters and Workers count those that are ready.
	Masters int32
	Workers int32
	// Endpoint is the URL of the API server, or empty.
	Endpoint string
	// Identity holds as much of the cluster's identity as can be seen now.
	Identity Identity
}

// NewestVersionRun returns the newest version that the cluster of a ClusterManager is known to have run, or "".
func NewestVersionRun(manager *clusterv1.ClusterManager) string {
	stages, _ := StagesOf(manager)
	cluster := Cluster{Stages: stages, ReportedVersion: manager.Status.Version}

	return cluster.NewestVersionRun()
}

// NewestVersionRun returns the newest version that the cluster is known to have run, or "".
func (c Cluster) NewestVersionRun() string {
	newest := newer(c.Stages.Ran, c.ReportedVersion)

	// The two parts get different versions only after the cluster has run, so the version of the rest has run.
	if c.Stages.Rest.Version != c.Stages.ControlPlane.Version {
		return newer(newest, c.Stages.Rest.Version)
	}

	return newest
}

func newer(a, b string) string {
	if clusterspec.IsOlder(a, b) {
		return b
	}

	return a
}
