package capi

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	capiv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// How long a node may be silent, or unready, before Cluster API replaces its machine.
const (
	silentSeconds  int32 = 10 * 60
	unreadySeconds int32 = 30 * 60
)

// renderHealthChecks leaves out machines that are kept as they were found, since a check could replace one at once.
func (s State) renderHealthChecks() []runtime.ApplyConfiguration {
	var rendered []runtime.ApplyConfiguration

	if !s.keepsMasters() {
		masters := map[string]string{capiv1.MachineControlPlaneLabel: ""}
		spec := s.healthCheckSpec(masters, 1)
		rendered = append(rendered, s.render(HealthCheck, s.controlPlaneName(), spec))
	}

	if !s.keepsWorkers() {
		oneThird := max(1, s.WorkerNum/3)
		spec := s.healthCheckSpec(s.workerLabels(), oneThird)
		rendered = append(rendered, s.render(HealthCheck, s.workersName(), spec))
	}

	return rendered
}

// healthCheckSpec replaces nothing while more than maxUnhealthy machines fail, since the cause is then elsewhere.
func (s State) healthCheckSpec(machineLabels map[string]string, maxUnhealthy int32) capiv1.MachineHealthCheckSpec {
	conditions := []capiv1.UnhealthyNodeCondition{{
		Type:           corev1.NodeReady,
		Status:         corev1.ConditionUnknown,
		TimeoutSeconds: new(silentSeconds),
	}}

	// Without add-ons, a healthy node is unready until the cluster's owner has installed a CNI.
	if len(s.addOnNames()) > 0 {
		conditions = append(conditions, capiv1.UnhealthyNodeCondition{
			Type:           corev1.NodeReady,
			Status:         corev1.ConditionFalse,
			TimeoutSeconds: new(unreadySeconds),
		})
	}

	return capiv1.MachineHealthCheckSpec{
		ClusterName: s.Name,
		Selector:    metav1.LabelSelector{MatchLabels: machineLabels},
		Checks: capiv1.MachineHealthCheckChecks{
			NodeStartupTimeoutSeconds: new(unreadySeconds),
			UnhealthyNodeConditions:   conditions,
		},
		Remediation: capiv1.MachineHealthCheckRemediation{
			TriggerIf: capiv1.MachineHealthCheckRemediationTriggerIf{
				UnhealthyLessThanOrEqualTo: new(intstr.FromInt32(maxUnhealthy)),
			},
		},
	}
}
