package capi

import (
	"net"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	capiv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// patienceWithMachines leaves time to build a network, or to drain one machine and boot another.
const patienceWithMachines = 30 * time.Minute

// Health implements provider.Provider. A part is done only once Cluster API has reported on its present spec.
func (s State) Health() rollout.Health {
	health := rollout.Health{
		ControlPlane: s.mastersOutcome(),
		Rest:         s.workersOutcome(),
		Available:    s.availability(),
		Started:      s.hasStarted(),
		Masters:      s.masters().ready,
		Workers:      s.workers().ready,
	}

	if endpoint := s.found.cluster.Spec.ControlPlaneEndpoint; endpoint.Host != "" {
		health.Endpoint = "https://" + net.JoinHostPort(endpoint.Host, strconv.Itoa(int(endpoint.Port)))
	}

	return health
}

// machines is what the control plane and the MachineDeployment both report.
type machines struct {
	kind string
	// isReported is true if the counts are about the present spec.
	isReported bool

	all       int32
	ready     int32
	available int32
	upToDate  int32
}

func (s State) masters() machines {
	status := s.found.controlPlane.Status

	return machines{
		kind:       ControlPlane.Name,
		isReported: status.ObservedGeneration == s.found.controlPlane.Generation,
		all:        ptr.Deref(status.Replicas, 0),
		ready:      ptr.Deref(status.ReadyReplicas, 0),
		available:  ptr.Deref(status.AvailableReplicas, 0),
		upToDate:   ptr.Deref(status.UpToDateReplicas, 0),
	}
}

func (s State) workers() machines {
	status := s.found.workers.Status

	return machines{
		kind:       MachineDeployment.Name,
		isReported: status.ObservedGeneration == s.found.workers.Generation,
		all:        ptr.Deref(status.Replicas, 0),
		ready:      ptr.Deref(status.ReadyReplicas, 0),
		available:  ptr.Deref(status.AvailableReplicas, 0),
		upToDate:   ptr.Deref(status.UpToDateReplicas, 0),
	}
}

func (m machines) areSettledAt(replicas int32) bool {
	areAllReady := m.all == replicas && m.ready == replicas
	areAllInService := m.available == replicas && m.upToDate == replicas

	return m.isReported && areAllReady && areAllInService
}

// waitingFor shows the counts. They change as the rollout proceeds, so a long one is not reported as stalled.
func (m machines) waitingFor(replicas int32, version string) outcome.Outcome {
	waiting := outcome.Waiting("MachinesChanging",
		"waiting for the %s to have %d ready machines with %s; of its %d, %d are up to date and %d ready",
		m.kind, replicas, version, m.all, m.upToDate, m.ready)

	return waiting.Within(patienceWithMachines)
}

// oldestMasterVersion returns the lowest version among the machines of the control plane.
func (s State) oldestMasterVersion() string {
	reported := s.found.controlPlane.Status.Version //nolint:staticcheck // Cluster API 1.11 has no status.versions.

	// Cluster API reports the kubelet's own version, to which an image's vendor may have added a suffix.
	if suffix := strings.IndexAny(reported, "+-"); suffix >= 0 {
		return reported[:suffix]
	}

	return reported
}

func (s State) mastersOutcome() outcome.Outcome {
	version := s.Stages.ControlPlane.Version
	templateName := s.found.controlPlane.Spec.MachineTemplate.Spec.InfrastructureRef.Name

	hasVersion := s.oldestMasterVersion() == version
	hasTemplate := s.keepsMasters() || templateName == s.masterTemplate().name

	masters := s.masters()
	if hasVersion && hasTemplate && masters.areSettledAt(s.MasterNum) {
		return outcome.Done()
	}

	waiting := masters.waitingFor(s.MasterNum, version)
	if oldest := s.oldestMasterVersion(); oldest != "" && !hasVersion {
		waiting.Message += "; the oldest kubelet is " + oldest
	}

	return waiting
}

func (s State) workersOutcome() outcome.Outcome {
	version := s.Stages.Rest.Version
	machineSpec := s.found.workers.Spec.Template.Spec

	hasVersion := machineSpec.Version == version
	hasTemplate := s.keepsWorkers() || machineSpec.InfrastructureRef.Name == s.workerTemplate().name

	workers := s.workers()
	if hasVersion && hasTemplate && workers.areSettledAt(s.WorkerNum) {
		return outcome.Done()
	}

	return workers.waitingFor(s.WorkerNum, version)
}

func (s State) availability() outcome.Outcome {
	available := currentCondition(s.found.cluster, capiv1.ClusterAvailableCondition)
	if available.Status == metav1.ConditionTrue {
		return outcome.Done()
	}

	waiting := outcome.Waiting("ClusterUnavailable", "Cluster %s is not available: %s", s.Name, available.Message)

	isPrivate := s.isOnAWS() && s.loadBalancerScheme() == internalScheme
	if isPrivate && s.NewestVersionRun() == "" {
		waiting.Message += ". Its API server gets only a private address, " +
			"so its VPC must be connected to the one where Cluster API runs"
	}

	return waiting.Within(patienceWithMachines)
}

// currentCondition is unknown if the condition is missing, or is about an earlier generation.
func currentCondition(cluster *capiv1.Cluster, conditionType string) metav1.Condition {
	condition := meta.FindStatusCondition(cluster.Status.Conditions, conditionType)
	if condition != nil && condition.ObservedGeneration == cluster.Generation {
		return *condition
	}

	return metav1.Condition{
		Type:    conditionType,
		Status:  metav1.ConditionUnknown,
		Message: "it has not reported on its present spec yet",
	}
}

// hasStarted reports whether at least one master with the version of the present stage is ready.
func (s State) hasStarted() bool {
	version := s.Stages.ControlPlane.Version
	masters := s.masters()

	hasReportedOnVersion := masters.isReported && s.found.controlPlane.Spec.Version == version
	if s.missingKind() != "" || !hasReportedOnVersion {
		return false
	}

	if s.oldestMasterVersion() == version {
		return masters.ready > 0
	}

	// Some master has an older version. If none counts as outdated, the counts still lag behind the spec.
	outdated := masters.all - masters.upToDate

	return outdated > 0 && masters.ready > outdated
}

// Loss implements provider.Provider.
func (s State) Loss() outcome.Outcome {
	missing := s.missingKind()
	if missing == "" || !s.Stages.MayHoldData() {
		return outcome.Done()
	}

	return outcome.Blocked("ClusterLost",
		"the cluster's %s has been deleted, or has not been restored yet. "+
			"If its machines still exist, an administrator has to restore Cluster API's objects with the Cluster paused",
		missing)
}

// missingKind returns the kind of an object that is gone or being deleted, or "". The workers do not count, since
// they can be made again.
func (s State) missingKind() string {
	switch {
	case isGone(s.found.cluster):
		return Cluster.Name
	case isGone(s.found.infrastructure):
		return s.infrastructureKind().Name
	case isGone(s.found.controlPlane):
		return ControlPlane.Name
	}

	return ""
}

func isGone(object metav1.Object) bool {
	return !exists(object) || object.GetDeletionTimestamp() != nil
}

// Conditions implements provider.Provider.
func (s State) Conditions() []metav1.Condition {
	conditions := []metav1.Condition{
		s.addOnsCondition(),
		component.Condition(clusterv1.ConditionBackedUp, false, "NotSupported",
			"the operator does not back up a cluster of machines. Run a backup tool in it"),
	}

	if s.isOnAWS() {
		conditions = append(conditions, s.apiServerRestrictedCondition())
	}

	return conditions
}
