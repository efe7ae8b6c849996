package clustermanager

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

func status(manager *clusterv1.ClusterManager, state State, report component.Report) []metav1.Condition {
	// The cluster has not been observed, so its last known address and counts stay.
	if !state.recordFormats.Done() {
		manager.Status.Ready = false

		return nil
	}

	setFields(&manager.Status, state, report)

	conditions := []metav1.Condition{ownerAccessCondition(state)}
	if state.provider == nil {
		return conditions
	}

	conditions = append(conditions, settingsCurrentCondition(state.cluster))

	return append(conditions, state.provider.Conditions()...)
}

func setFields(status *clusterv1.ManagerStatus, state State, report component.Report) {
	status.Provider = state.cluster.Provider
	status.ControlPlaneEndpoint = state.health.Endpoint
	status.MasterRun = state.health.Masters
	status.WorkerRun = state.health.Workers
	status.ControlPlaneReady = state.health.Masters > 0

	if report.Deleting {
		status.Ready = false
		status.Phase = clusterv1.PhaseDeleting

		return
	}

	// Only the step "cluster" counts here. If an owner's worker is down, the change has still ended, and the next one
	// must not be held up.
	if report.Step(stepCluster).Done() {
		status.Version = state.cluster.Version
		status.MasterNum = state.cluster.MasterNum
		status.WorkerNum = state.cluster.WorkerNum
	}

	status.Ready = report.Outcome().Done()
	status.Phase = phaseOf(*status, state.cluster.Shape)
}

func phaseOf(status clusterv1.ManagerStatus, desired clusterv1.Shape) string {
	hasBeenReady := status.Version != ""

	switch {
	case status.Ready:
		return clusterv1.PhaseReady
	case !hasBeenReady:
		return clusterv1.PhaseProcessing
	case status.Version != desired.Version:
		return clusterv1.PhaseUpgrading
	case status.MasterNum != desired.MasterNum || status.WorkerNum != desired.WorkerNum:
		return clusterv1.PhaseScaling
	}

	return clusterv1.PhaseProcessing
}

func ownerAccessCondition(state State) metav1.Condition {
	user := state.userToRevoke()

	if user == "" {
		return component.Condition(clusterv1.ConditionOwnerAccess, true, "Granted",
			"the owner gets a kubeconfig while they may create claims in this namespace")
	}

	if user == state.revokedUser() {
		return component.Condition(clusterv1.ConditionOwnerAccess, false, "Revoked",
			"an administrator has revoked the owner's access")
	}

	return component.Condition(clusterv1.ConditionOwnerAccess, true, "Revoking",
		"the owner gets no new kubeconfig, but earlier ones still work")
}

func settingsCurrentCondition(cluster rollout.Cluster) metav1.Condition {
	const remedy = "A ClusterUpdateClaim with updateSettings: true, " +
		"or an administrator's annotation " + clusterv1.UpdateSettingsAnnotation + "=true, gives it the present ones"

	settings := cluster.Stages.ControlPlane.Settings
	if settings == nil {
		return component.Condition(clusterv1.ConditionSettingsCurrent, false, "KeptAsFound",
			"the cluster keeps the machines, and so the settings, that another release or operator gave it. "+remedy)
	}

	if changed := settings.Differences(cluster.Settings); len(changed) > 0 {
		return component.Condition(clusterv1.ConditionSettingsCurrent, false, "SettingsChanged",
			fmt.Sprintf("the cluster keeps its earlier settings for %s. %s", strings.Join(changed, ", "), remedy))
	}

	return component.Condition(clusterv1.ConditionSettingsCurrent, true, "Current",
		"the cluster has the settings that a new one would get")
}

func unsupportedFields(manager *clusterv1.ClusterManager, _ State) unsupported.Fields {
	return clusterspec.UnsupportedInManager(manager)
}
