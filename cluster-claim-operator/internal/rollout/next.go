package rollout

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

// Wanted is where both parts end. Settings change only on request, or with machines that are replaced anyway.
func (c Cluster) Wanted() Stage {
	wanted := Stage{Version: c.Version, Image: c.VSphere.Template}
	present := c.Stages.ControlPlane

	switch {
	case c.UpdateSettings:
		wanted.Settings = &c.Settings
	case wanted.sameRelease(present):
		wanted.Settings = present.Settings
	case wanted.sameRelease(c.Stages.Rest):
		// An upgrade that is called off leaves the machines that still run as they are, if it is known how they were made.
		wanted.Settings = cmp.Or(c.Stages.Rest.Settings, &c.Settings)
	default:
		wanted.Settings = keepingAddress(c.Settings, present.Settings)
	}

	return wanted
}

// keepingAddress spares a hosted cluster's workers, which would all have to join again.
func keepingAddress(settings config.Settings, present *config.Settings) *config.Settings {
	if present != nil {
		settings.ServiceType = present.ServiceType
		settings.NodeAddress = present.NodeAddress
	}

	return &settings
}

// Arrived is true once no stage is left to record.
func (c Cluster) Arrived() bool {
	return c.Stages.ControlPlane.equal(c.Wanted()) && !c.Stages.restIsBehind()
}

// Next returns the stages to record, which are the same as before if it is not time yet.
func (c Cluster) Next(health Health) Stages {
	if health.Started {
		c.Stages.Ran = newer(c.Stages.Ran, c.Stages.ControlPlane.Version)
	}

	next := c.Stages
	next.Identity = next.Identity.completedBy(health.Identity)

	// Node ports that a cluster has given up may be another's by the time that it needs some again.
	settings := next.ControlPlane.Settings
	if settings == nil || settings.ServiceType != corev1.ServiceTypeNodePort {
		next.Identity.NodePorts = nil
	}

	if next.restIsBehind() && health.ControlPlane.Done() {
		next.Rest = next.ControlPlane
		next.Rest.Settings = cmp.Or(next.Rest.Settings, &c.Settings)

		return next
	}

	wanted := c.Wanted()
	if wanted.equal(next.ControlPlane) || !c.mayBegin(wanted, health) {
		return next
	}

	next.ControlPlane = wanted
	if c.Ran() == "" {
		next.Rest = wanted
	}

	return next
}

// mayBegin reports whether the control plane may go to that stage now.
func (c Cluster) mayBegin(wanted Stage, health Health) bool {
	ran := c.Ran()
	if ran == "" {
		return true
	}

	if clusterspec.CheckUpgrade(ran, wanted.Version) != nil {
		return false
	}

	// Another patch or image may be the cure for one that does not come up.
	if minorOf(wanted) == minorOf(c.Stages.ControlPlane) {
		return true
	}

	if clusterspec.IsOlder(ran, c.Stages.ControlPlane.Version) {
		return minorOf(wanted) <= minorOf(c.Stages.Rest)+1
	}

	return !c.Stages.restIsBehind() && health.Rest.Done()
}

func minorOf(stage Stage) uint {
	parsed, err := version.Parse(stage.Version)
	if err != nil {
		return 0
	}

	return parsed.Minor()
}

// completedBy never changes a UID, since another one means that the data has been lost.
func (i Identity) completedBy(seen Identity) Identity {
	i.UID = cmp.Or(i.UID, seen.UID)
	if len(seen.NodePorts) > 0 {
		i.NodePorts = seen.NodePorts
	}

	return i
}
