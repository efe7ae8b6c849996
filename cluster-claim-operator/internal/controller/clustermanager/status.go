package clustermanager

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/shared/component"
)

func status(m *clusterv1.ClusterManager, s State, report component.Report) []metav1.Condition {
	now := &m.Status
	now.Provider = s.Provider
	now.ControlPlaneEndpoint = s.health.Endpoint
	now.MasterRun = s.health.Masters
	now.WorkerRun = s.health.Workers
	now.ControlPlaneReady = s.health.Masters > 0
	now.Ready = !report.Deleting && report.Outcome().Done()

	// An owner's machine that is down must not make a finished change look unfinished, and hold up the next.
	if !report.Deleting && report.Step(stepCluster).Done() {
		now.Version = s.Version
		now.MasterNum = s.MasterNum
		now.WorkerNum = s.WorkerNum
	}

	now.Phase = s.phase(*now, report.Deleting)

	conditions := []metav1.Condition{clusterspec.FieldsSupported(s.unsupported()), s.ownerAccess()}
	if s.provider == nil {
		return conditions
	}

	return append(append(conditions, s.settingsCurrent()), s.provider.Conditions()...)
}

func (s State) phase(now clusterv1.ManagerStatus, deleting bool) string {
	switch {
	case deleting:
		return clusterv1.PhaseDeleting
	case now.Ready:
		return clusterv1.PhaseReady
	case now.Version != "" && now.Version != s.Version:
		return clusterv1.PhaseUpgrading
	case now.Version != "" && (now.MasterNum != s.MasterNum || now.WorkerNum != s.WorkerNum):
		return clusterv1.PhaseScaling
	}

	return clusterv1.PhaseProcessing
}

func (s State) unsupported() []string {
	return clusterspec.Unsupported(s.Provider, s.manager.AWS, s.manager.VSphere, "awsSpec", "vsphereSpec")
}

func (s State) settingsCurrent() metav1.Condition {
	remedy := fmt.Sprintf(
		"A ClusterUpdateClaim with updateSettings: "+
			"true, or an administrator's annotation %s=true, gives it the present ones",
		clusterv1.UpdateSettingsAnnotation)

	kept := s.Stages.ControlPlane.Settings
	if kept == nil {
		return component.Condition(clusterv1.ConditionSettingsCurrent, false, "KeptAsFound",
			"the cluster keeps the machines, and so the settings, that another release or operator gave it. "+remedy)
	}

	if changed := kept.Differences(s.Settings); len(changed) > 0 {
		return component.Condition(clusterv1.ConditionSettingsCurrent, false, "SettingsChanged",
			fmt.Sprintf("the cluster keeps its earlier settings for %s. %s", strings.Join(changed, ", "), remedy))
	}

	return component.Condition(clusterv1.ConditionSettingsCurrent, true, "Current",
		"the cluster has the settings that a new one would get")
}
