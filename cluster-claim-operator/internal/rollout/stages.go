package rollout

import (
	"encoding/json"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

// Stages are recorded before they are rendered, so that no stale read can take a part back. Every later
// release must read them.
type Stages struct {
	ControlPlane Stage `json:"controlPlane"`
	// Rest is the workers, or the controllers of a hosted control plane.
	Rest Stage `json:"rest"`

	// Ran is the newest version of which an API server has been ready.
	Ran string `json:"ran,omitempty"`
	// Placement is nil unless this operator has chosen it, on AWS.
	Placement *config.Placement `json:"placement,omitempty"`
	Identity  Identity          `json:"identity,omitzero"`
}

// Stage is what one part of a cluster runs.
type Stage struct {
	Version string `json:"version"`
	// Image is the VM image on vSphere.
	Image string `json:"image,omitempty"`
	// Settings are nil for machines that another release or operator has made. Those are kept as they were found.
	Settings *config.Settings `json:"settings,omitempty"`
}

// Identity is what a hosted cluster has to come back with, if it is lost.
type Identity struct {
	// UID is that of its namespace kube-system, which is made once and cannot be deleted.
	UID string `json:"uid,omitempty"`
	// NodePorts are by the name of the Service's port.
	NodePorts map[string]int32 `json:"nodePorts,omitempty"`
}

// StagesOf returns false for a cluster that has yet to be created.
func StagesOf(manager *clusterv1.ClusterManager) (Stages, bool) {
	var stages Stages
	if json.Unmarshal([]byte(manager.Annotations[seal.StagesAnnotation]), &stages) != nil {
		return Stages{}, false
	}

	for _, stage := range []*Stage{&stages.ControlPlane, &stages.Rest} {
		hasMachines := manager.Spec.Provider != clusterv1.ProviderHosted
		if hasMachines && stage.Settings != nil && stage.Settings.Edition != config.Edition {
			stage.Settings = nil
		}
	}

	return stages, true
}

// Ran is the newest version that a manager's cluster is known to have run, or empty.
func Ran(manager *clusterv1.ClusterManager) string {
	stages, _ := StagesOf(manager)

	return Cluster{Stages: stages, Reported: manager.Status.Version}.Ran()
}

// Ran is the newest version that the cluster is known to have run, or empty.
func (c Cluster) Ran() string {
	ran := newer(c.Stages.Ran, c.Reported)

	// The parts go separate ways only once they have run.
	if c.Stages.Rest.Version != c.Stages.ControlPlane.Version {
		return newer(ran, c.Stages.Rest.Version)
	}

	return ran
}

func newer(a, b string) string {
	if clusterspec.IsOlder(a, b) {
		return b
	}

	return a
}

// MayHoldData is true of a cluster that has run, and of one whose past is unknown.
func (s Stages) MayHoldData() bool {
	return s.Ran != "" || s.ControlPlane.Settings == nil
}

// Equal compares two as they would be stored.
func (s Stages) Equal(other Stages) bool {
	return seal.Text(s) == seal.Text(other)
}

func (s Stage) equal(other Stage) bool {
	return seal.Text(s) == seal.Text(other)
}

func (s Stage) sameRelease(other Stage) bool {
	return s.Version == other.Version && s.Image == other.Image
}

// restIsBehind is false if only the rest has known settings, since then it has nothing to follow.
func (s Stages) restIsBehind() bool {
	if s.ControlPlane.Settings == nil {
		return !s.Rest.sameRelease(s.ControlPlane)
	}

	return !s.Rest.equal(s.ControlPlane)
}
