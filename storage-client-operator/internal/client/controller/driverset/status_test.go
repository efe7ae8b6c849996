package driverset

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

func TestADriverIsReadyWithAProvisionerAndOneNodePlugin(t *testing.T) {
	g := NewWithT(t)
	state := stateOf(storage.DriverSetSpec{})

	var live workloads
	readiness := func() string {
		state.workloads = map[string]workloads{"cephfs": live}
		condition := state.fileDriver().readiness(ConditionCephFSReady)

		return string(condition.Status) + " " + condition.Reason + ": " + condition.Message
	}

	g.Expect(readiness()).To(HavePrefix("False NoProvisioner"))

	live.provisioner.Status.AvailableReplicas = 1
	g.Expect(readiness()).To(HavePrefix("False NoNodePlugin"))

	live.nodePlugin.Status = appsv1.DaemonSetStatus{
		CurrentNumberScheduled: 3,
		UpdatedNumberScheduled: 1,
		NumberReady:            1,
	}

	g.Expect(readiness()).To(HavePrefix("True Running"))

	live.nodePlugin.Spec.UpdateStrategy.Type = appsv1.OnDeleteDaemonSetStrategyType
	g.Expect(readiness()).To(HavePrefix("True RestartPending: 2 pods"))
}

func TestARolloutOverManyNodesIsSeenToMakeProgress(t *testing.T) {
	messageAt := func(updated int32) string {
		counts := appsv1.DaemonSetStatus{DesiredNumberScheduled: 500, NumberReady: 499, UpdatedNumberScheduled: updated}

		return allRunning(State{}, []client.Object{&appsv1.DaemonSet{Status: counts}}).Message
	}

	NewWithT(t).Expect(messageAt(7)).To(And(ContainSubstring("7 of 500"), Not(Equal(messageAt(8)))))
}
