package driverset

import (
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

// The conditions of a DriverSet, beside the library's. A claim is ready only while its driver is.
const (
	ConditionRBDReady    = "RBDReady"
	ConditionCephFSReady = "CephFSReady"

	// ReasonDisabled is their reason for a driver that is switched off.
	ReasonDisabled = "DriverDisabled"
)

func status(_ *storage.DriverSet, s State, _ component.Report) []metav1.Condition {
	return []metav1.Condition{
		s.blockDriver().readiness(ConditionRBDReady),
		s.fileDriver().readiness(ConditionCephFSReady),
	}
}

// readiness asks for one node plugin and not for all, so that a lost node does not show on every claim.
func (d driver) readiness(condition string) metav1.Condition {
	live := d.workloads[d.kind]

	switch {
	case d.set.Spec.External:
		return component.Condition(condition, true, "External", "something else runs the driver")
	case d.disabled:
		return component.Condition(condition, false, ReasonDisabled, d.kind+".disabled is set in ConfigMap "+Name)
	case live.provisioner.Status.AvailableReplicas == 0:
		message := "Deployment " + d.provisionerName() + " has no ready pod, so no volume can be made"
		return component.Condition(condition, false, "NoProvisioner", message)
	case live.nodePlugin.Status.NumberReady == 0:
		message := "DaemonSet " + d.nodePluginName() + " has no ready pod, so no volume can be mounted"
		return component.Condition(condition, false, "NoNodePlugin", message)
	}

	if outdated := outdatedPods(live.nodePlugin); outdated > 0 {
		message := fmt.Sprintf("%d pods of DaemonSet %s are outdated. A restart breaks FUSE mounts, "+
			"so drain each node and then delete its pod", outdated, d.nodePluginName())
		return component.Condition(condition, true, "RestartPending", message)
	}

	return component.Condition(condition, true, "Running", "")
}

// outdatedPods counts those that wait for a person to restart them.
func outdatedPods(nodePlugin appsv1.DaemonSet) int32 {
	if nodePlugin.Spec.UpdateStrategy.Type != appsv1.OnDeleteDaemonSetStrategyType {
		return 0
	}

	return nodePlugin.Status.CurrentNumberScheduled - nodePlugin.Status.UpdatedNumberScheduled
}

func allRunning(_ State, live []client.Object) outcome.Outcome {
	var waiting []string

	for _, object := range live {
		if lack := lackOfPods(object); lack != "" {
			waiting = append(waiting, lack)
		}
	}

	if len(waiting) == 0 {
		return outcome.Done()
	}

	return outcome.Waiting("PodsNotReady", "waiting for the pods of %s. If there are none, see that their placement "+
		"matches a node, and that the namespace admits privileged pods", strings.Join(waiting, ", "))
}

// lackOfPods counts a DaemonSet's updated pods, so that a rollout over many nodes is seen to make progress.
func lackOfPods(object client.Object) string {
	switch workload := object.(type) {
	case *appsv1.Deployment:
		if workload.Status.AvailableReplicas == 0 {
			return "Deployment " + workload.Name
		}
	case *appsv1.DaemonSet:
		if counts := workload.Status; counts.NumberReady < max(counts.DesiredNumberScheduled, 1) {
			return fmt.Sprintf("DaemonSet %s (%d of %d are up to date)", workload.Name, counts.UpdatedNumberScheduled, counts.DesiredNumberScheduled)
		}
	}

	return ""
}
