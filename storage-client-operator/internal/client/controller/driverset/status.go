package driverset

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

// The conditions of a DriverSet, besides those of the library. A claim is ready only while its driver is.
const (
	ConditionRBDReady    = "RBDReady"
	ConditionCephFSReady = "CephFSReady"
)

// ReasonDisabled is the reason of those conditions for a driver that the settings disable.
const ReasonDisabled = "DriverDisabled"

func status(_ *storage.DriverSet, state State, _ component.Report) []metav1.Condition {
	return []metav1.Condition{
		state.blockDriver().readyCondition(ConditionRBDReady),
		state.fileDriver().readyCondition(ConditionCephFSReady),
	}
}

// readyCondition needs only one ready node plugin, so that one lost node does not make every claim unready.
func (d csiDriver) readyCondition(conditionType string) metav1.Condition {
	live := d.live()
	outdated := podsAwaitingRestart(live.nodePlugin)

	switch {
	case d.set.Spec.External:
		return component.Condition(conditionType, true, "External", "something else runs the driver")

	case d.disabled:
		message := d.driverType + ".disabled is set in ConfigMap " + Name

		return component.Condition(conditionType, false, ReasonDisabled, message)

	case live.provisioner.Status.AvailableReplicas == 0:
		message := "Deployment " + d.provisionerName() + " has no ready pod, so no volume can be made"

		return component.Condition(conditionType, false, "NoProvisioner", message)

	case live.nodePlugin.Status.NumberReady == 0:
		message := "DaemonSet " + d.nodePluginName() + " has no ready pod, so no volume can be mounted"

		return component.Condition(conditionType, false, "NoNodePlugin", message)

	case outdated > 0:
		message := fmt.Sprintf("%d pods of DaemonSet %s are outdated. A restart breaks FUSE mounts, "+
			"so drain each node and then delete its pod", outdated, d.nodePluginName())

		return component.Condition(conditionType, true, "RestartPending", message)

	default:
		return component.Condition(conditionType, true, "Running", "")
	}
}

// podsAwaitingRestart counts the outdated pods that only a person will restart.
func podsAwaitingRestart(nodePlugin appsv1.DaemonSet) int32 {
	if nodePlugin.Spec.UpdateStrategy.Type != appsv1.OnDeleteDaemonSetStrategyType {
		return 0
	}

	return nodePlugin.Status.CurrentNumberScheduled - nodePlugin.Status.UpdatedNumberScheduled
}
