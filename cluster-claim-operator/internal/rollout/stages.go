package rollout

import (
	"errors"

	"k8s.io/apimachinery/pkg/util/version"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
)

var stagesRecord = component.Record[Stages]{Key: clusterv1.StagesAnnotation}

// Stages say what each part of a cluster runs. The operator records them before it renders from them, so that a
// stale read cannot take a part back to an earlier version. Every later release must read their JSON.
type Stages struct {
	ControlPlane Stage `json:"controlPlane"`
	// Rest is the workers of a Cluster API cluster, or the controller manager and scheduler of a hosted one.
	Rest Stage `json:"rest"`

	// Ran is the newest version of which an API server has been ready.
	Ran string `json:"ran,omitempty"`
	// Placement is where on AWS this operator has built the cluster. It is nil for any other cluster.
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

// Identity is what a hosted cluster must still have after it has been restored from a backup.
type Identity struct {
	// UID is that of the cluster's namespace kube-system, which is created once and cannot be deleted.
	UID string `json:"uid,omitempty"`
	// NodePorts are the ports that workers call, by the name of the Service's port.
	NodePorts map[string]int32 `json:"nodePorts,omitempty"`
}

// CheckFormat returns an error if a later release has written the ClusterManager's stages.
func CheckFormat(manager *clusterv1.ClusterManager) error {
	_, err := stagesRecord.Read(manager, manager.Annotations)
	if errors.Is(err, component.ErrNewerRecord) {
		return err
	}

	return nil
}

// StagesOf returns the stages that are recorded on a ClusterManager. It returns false if there is no record that
// can be read, as for a cluster that has not been created yet. Call CheckFormat before you act on that.
func StagesOf(manager *clusterv1.ClusterManager) (Stages, bool) {
	stages, err := stagesRecord.Read(manager, manager.Annotations)
	if err != nil || stages == nil {
		return Stages{}, false
	}

	hasMachines := manager.Spec.Provider != clusterv1.ProviderHosted
	if hasMachines {
		stages.ControlPlane.dropSettingsOfOtherEdition()
		stages.Rest.dropSettingsOfOtherEdition()
	}

	return *stages, true
}

// dropSettingsOfOtherEdition keeps machines as they were found, if this release would render them differently.
func (s *Stage) dropSettingsOfOtherEdition() {
	if s.Settings != nil && s.Settings.Edition != config.Edition {
		s.Settings = nil
	}
}

// Annotation returns the annotation that StagesOf reads.
func (s Stages) Annotation() map[string]string {
	// The record is not bound to the resource's name, so it needs no resource.
	return stagesRecord.Entry(nil, s)
}

// MayHoldData reports whether the cluster has run, or has a past that is not known.
func (s Stages) MayHoldData() bool {
	return s.Ran != "" || s.ControlPlane.Settings == nil
}

// Equal reports whether two stages would be stored as the same text.
func (s Stages) Equal(other Stages) bool {
	return asjson.Text(s) == asjson.Text(other)
}

// restIsBehind reports whether the rest has yet to get the control plane's stage.
func (s Stages) restIsBehind() bool {
	// A control plane that is kept as it was found has no settings for the rest to follow.
	if s.ControlPlane.Settings == nil {
		return !s.Rest.hasSameRelease(s.ControlPlane)
	}

	return !s.Rest.equal(s.ControlPlane)
}

func (s Stage) equal(other Stage) bool {
	return asjson.Text(s) == asjson.Text(other)
}

func (s Stage) hasSameRelease(other Stage) bool {
	return s.Version == other.Version && s.Image == other.Image
}

// minor returns 0 for an invalid version.
func (s Stage) minor() uint {
	parsed, err := version.Parse(s.Version)
	if err != nil {
		return 0
	}

	return parsed.Minor()
}

// updatedWith never replaces a known UID, since a different one means that the cluster has lost its data.
func (i Identity) updatedWith(observed Identity) Identity {
	if i.UID == "" {
		i.UID = observed.UID
	}

	if len(observed.NodePorts) > 0 {
		i.NodePorts = observed.NodePorts
	}

	return i
}
