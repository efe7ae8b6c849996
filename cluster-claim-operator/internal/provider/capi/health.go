package capi

import (
	"fmt"
	"net"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// patienceWithMachines leaves time to build a network, or to drain one machine and boot another.
const patienceWithMachines = 30 * time.Minute

// Health takes nothing for granted: a part is done only once it has reported so on its present spec.
func (s State) Health() rollout.Health {
	health := rollout.Health{
		ControlPlane: s.mastersSettled(),
		Rest:         s.workersSettled(),
		Available:    s.available(),
		Started:      s.started(),
		Masters:      int32(count(s.controlPlane, "readyReplicas")),
		Workers:      int32(count(s.workers, "readyReplicas")),
	}

	if host := foreignkind.Text(s.cluster, "spec", "controlPlaneEndpoint", "host"); host != "" {
		port := foreignkind.Number(s.cluster, "spec", "controlPlaneEndpoint", "port")
		health.Endpoint = "https://" + net.JoinHostPort(host, fmt.Sprint(port))
	}

	return health
}

func count(part *unstructured.Unstructured, name string) int64 {
	return foreignkind.Number(part, "status", name)
}

func hasReported(part *unstructured.Unstructured) bool {
	return foreignkind.Number(part, "status", "observedGeneration") == part.GetGeneration()
}

func (s State) available() outcome.Outcome {
	available := foreignkind.Condition(s.cluster, "Available")
	if available.Status == metav1.ConditionTrue {
		return outcome.Done()
	}

	result := outcome.Waiting("ClusterUnavailable", "Cluster %s is not available: %s", s.Name, available.Message).Within(patienceWithMachines)
	if s.Provider == clusterv1.ProviderAWS && s.scheme() == internalScheme && s.Ran() == "" {
		result.Message += ". Its API server gets only a private address, so its VPC must be connected to the one where Cluster API runs"
	}

	return result
}

// started is true if more masters are ready than there are outdated ones.
func (s State) started() bool {
	version := s.Stages.ControlPlane.Version
	if s.missingPart() != "" || !hasReported(s.controlPlane) || foreignkind.Text(s.controlPlane, "spec", "version") != version {
		return false
	}

	ready := count(s.controlPlane, "readyReplicas")
	if foreignkind.Text(s.controlPlane, "status", "version") == version {
		return ready > 0
	}

	// Some machine has an older version. If none counts as outdated, their marks still lag behind the spec.
	outdated := count(s.controlPlane, "replicas") - count(s.controlPlane, "upToDateReplicas")

	return outdated > 0 && ready > outdated
}

func (s State) mastersSettled() outcome.Outcome {
	version := s.Stages.ControlPlane.Version
	template := foreignkind.Text(s.controlPlane, "spec", "machineTemplate", "spec", "infrastructureRef", "name")

	// A control plane reports the lowest version among its machines.
	current := foreignkind.Text(s.controlPlane, "status", "version") == version && (s.keepsMasters() || template == s.masterTemplate().name)

	return settled(s.controlPlane, current, s.MasterNum, version)
}

func (s State) workersSettled() outcome.Outcome {
	version := s.Stages.Rest.Version
	template := foreignkind.Text(s.workers, "spec", "template", "spec", "infrastructureRef", "name")

	current := foreignkind.Text(s.workers, "spec", "template", "spec", "version") == version && (s.keepsWorkers() || template == s.workerTemplate().name)

	return settled(s.workers, current, s.WorkerNum, version)
}

func settled(part *unstructured.Unstructured, current bool, replicas int32, version string) outcome.Outcome {
	done := current && hasReported(part)
	for _, name := range []string{"replicas", "readyReplicas", "availableReplicas", "upToDateReplicas"} {
		done = done && count(part, name) == int64(replicas)
	}

	if done {
		return outcome.Done()
	}

	// The counts show progress, so that a rollout over many machines does not stall for being long.
	return outcome.Waiting("MachinesChanging",
		"waiting for the %s to have %d ready machines with %s; of its %d, %d are up to date and %d ready",
		part.GetKind(), replicas, version, count(part, "replicas"), count(part, "upToDateReplicas"), count(part, "readyReplicas")).
		Within(patienceWithMachines)
}

// Loss is done unless going on would put an empty cluster in this one's place.
func (s State) Loss() outcome.Outcome {
	missing := s.missingPart()
	if missing == "" || !s.Stages.MayHoldData() {
		return outcome.Done()
	}

	return outcome.Blocked("ClusterLost", "the cluster's %s has been deleted, or has not been restored yet. "+
		"If its machines still exist, an administrator has to restore Cluster API's objects with the Cluster paused", missing)
}

// missingPart is the kind of one that is gone or going. Workers do not count, since they can be made again.
func (s State) missingPart() string {
	for _, part := range []*unstructured.Unstructured{s.cluster, s.infrastructure, s.controlPlane} {
		if !exists(part) || part.GetDeletionTimestamp() != nil {
			return part.GetKind()
		}
	}

	return ""
}
