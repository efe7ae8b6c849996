package rollout

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

// DesiredStage returns the stage that both parts should reach. A cluster gets new settings only on request, or
// with a new release, which replaces its machines anyway.
func (c Cluster) DesiredStage() Stage {
	desired := Stage{Version: c.Version, Image: c.VSphere.Template}
	controlPlane := c.Stages.ControlPlane

	switch {
	case c.UpdateSettings:
		desired.Settings = &c.Settings
	case desired.hasSameRelease(controlPlane):
		desired.Settings = controlPlane.Settings
	case desired.hasSameRelease(c.Stages.Rest):
		// An upgrade has been cancelled. The machines that still run stay as they are, if their settings are known.
		desired.Settings = cmp.Or(c.Stages.Rest.Settings, &c.Settings)
	default:
		desired.Settings = withAddressOf(c.Settings, controlPlane.Settings)
	}

	return desired
}

// withAddressOf keeps a hosted cluster's address through an upgrade. With a new one, every worker would have to
// join again.
func withAddressOf(settings config.Settings, present *config.Settings) *config.Settings {
	if present != nil {
		settings.ServiceType = present.ServiceType
		settings.NodeAddress = present.NodeAddress
	}

	return &settings
}

// IsRolledOut reports whether both parts have been given the desired stage.
func (c Cluster) IsRolledOut() bool {
	return c.Stages.ControlPlane.equal(c.DesiredStage()) && !c.Stages.restIsBehind()
}

// NextStages returns the stages to record. They equal the present ones if nothing may change yet.
func (c Cluster) NextStages(health Health) Stages {
	// This changes the receiver, which is a copy, because the decisions below depend on what has run.
	if health.Started {
		c.Stages.Ran = newer(c.Stages.Ran, c.Stages.ControlPlane.Version)
	}

	next := c.Stages
	next.Identity = next.Identity.updatedWith(health.Identity)

	// Once a cluster has given its node ports up, another Service may take them.
	settings := next.ControlPlane.Settings
	if settings == nil || settings.ServiceType != corev1.ServiceTypeNodePort {
		next.Identity.NodePorts = nil
	}

	if next.restIsBehind() && health.ControlPlane.Done() {
		next.Rest = next.ControlPlane
		next.Rest.Settings = cmp.Or(next.Rest.Settings, &c.Settings)

		return next
	}

	desired := c.DesiredStage()
	if desired.equal(next.ControlPlane) || !c.controlPlaneMayMoveTo(desired, health) {
		return next
	}

	next.ControlPlane = desired

	// A cluster that has never run has no order to keep.
	if c.NewestVersionRun() == "" {
		next.Rest = desired
	}

	return next
}

func (c Cluster) controlPlaneMayMoveTo(desired Stage, health Health) bool {
	newestRun := c.NewestVersionRun()
	if newestRun == "" {
		return true
	}

	if clusterspec.CheckUpgrade(newestRun, desired.Version) != nil {
		return false
	}

	// Another patch or image is always allowed, since it may be the cure for one that does not start.
	if desired.minor() == c.Stages.ControlPlane.minor() {
		return true
	}

	// A version that has never started may be replaced, as long as the rest stays within one minor.
	if clusterspec.IsOlder(newestRun, c.Stages.ControlPlane.Version) {
		return desired.minor() <= c.Stages.Rest.minor()+1
	}

	// The next minor waits until the rest has caught up with the present one.
	return !c.Stages.restIsBehind() && health.Rest.Done()
}
