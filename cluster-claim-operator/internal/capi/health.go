package capi

import (
	"cmp"
	"context"
	"fmt"
	"net"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/managed"
	"github.com/quartet-operators/quartet/shared/loose"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Health takes nothing for granted: a part is done only once it has reported so on its present spec.
func (s State) Health() managed.Health {
	health := managed.Health{
		ControlPlane: settled(s.controlPlane, s.MasterNum, s.Stages.ControlPlane.Version, s.machineTemplate(true), "spec", "machineTemplate"),
		Rest:         settled(s.workers, s.WorkerNum, s.Stages.Rest.Version, s.machineTemplate(false), "spec", "template"),
		Masters:      int32(loose.Number(s.controlPlane, "status", "readyReplicas")), Workers: int32(loose.Number(s.workers, "status", "readyReplicas")),
	}
	if host := loose.Text(s.cluster, "spec", "controlPlaneEndpoint", "host"); host != "" {
		health.Endpoint = "https://" + net.JoinHostPort(host, fmt.Sprint(loose.Number(s.cluster, "spec", "controlPlaneEndpoint", "port")))
	}
	if available := loose.Condition(s.cluster, "Available"); available.Status != metav1.ConditionTrue {
		health.Available = outcome.Waiting("ClusterUnavailable", "Cluster %s is not available: %s", s.Name, available.Message)
	}
	return health
}

func settled(part *unstructured.Unstructured, replicas int32, version string, machines template, path ...string) outcome.Outcome {
	// A control plane reports the lowest version among its machines.
	running := loose.Text(part, "status", "version")
	if part.GetKind() == MachineDeployment.Name {
		running = loose.Text(part, "spec", "template", "spec", "version")
	}
	current := loose.Number(part, "status", "observedGeneration") == part.GetGeneration() && running == version &&
		loose.Text(part, append(path, "spec", "infrastructureRef", "name")...) == machines.name
	for _, count := range []string{"replicas", "readyReplicas", "availableReplicas", "upToDateReplicas"} {
		current = current && loose.Number(part, "status", count) == int64(replicas)
	}
	if !current {
		return outcome.Waiting("MachinesChanging", "waiting for the %s to have %d ready machines with %s", part.GetKind(), replicas, version)
	}
	return outcome.Done()
}

// FirstStages are those of a cluster that is there already, so that adopting one skips no check of its version.
func (s State) FirstStages(ctx context.Context, live client.Reader) (managed.Stages, outcome.Outcome, error) {
	stages := managed.Stages{ControlPlane: s.Wanted(), Rest: s.Wanted()}
	err := s.read(ctx, live)
	if id := s.cluster.GetLabels()[IDLabel]; s.cluster.GetDeletionTimestamp() != nil {
		return stages, outcome.Waiting("NameInUse", "waiting for an earlier Cluster %s to go", s.Name), err
	} else if id != "" && id != s.ID {
		return stages, outcome.Blocked("NameInUse", "Cluster %s was made for an earlier claim, and left running. Delete it, or claim another name", s.Name), err
	}
	stages.ControlPlane.Version = cmp.Or(loose.Text(s.controlPlane, "spec", "version"), s.Version)
	stages.Rest.Version = cmp.Or(loose.Text(s.workers, "spec", "template", "spec", "version"), stages.ControlPlane.Version)
	return stages, outcome.Done(), err
}
