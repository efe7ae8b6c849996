package driverset

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

func TestADriverIsReadyWithAProvisionerAndOneNodePlugin(t *testing.T) {
	g := NewWithT(t)

	readinessWith := func(live workloads) string {
		state := newState(storage.DriverSetSpec{})
		state.workloads = map[string]workloads{"cephfs": live}

		condition := state.fileDriver().readyCondition(ConditionCephFSReady)

		return fmt.Sprintf("%s %s: %s", condition.Status, condition.Reason, condition.Message)
	}

	var live workloads
	g.Expect(readinessWith(live)).To(HavePrefix("False NoProvisioner"))

	live.provisioner.Status.AvailableReplicas = 1
	g.Expect(readinessWith(live)).To(HavePrefix("False NoNodePlugin"))

	live.nodePlugin.Status = appsv1.DaemonSetStatus{CurrentNumberScheduled: 3, UpdatedNumberScheduled: 1, NumberReady: 1}
	g.Expect(readinessWith(live)).To(HavePrefix("True Running"))

	live.nodePlugin.Spec.UpdateStrategy.Type = appsv1.OnDeleteDaemonSetStrategyType
	g.Expect(readinessWith(live)).To(HavePrefix("True RestartPending: 2 pods"))
}

func TestARolloutOverManyNodesIsSeenToMakeProgress(t *testing.T) {
	g := NewWithT(t)

	messageAt := func(updated int32) string {
		counts := appsv1.DaemonSetStatus{DesiredNumberScheduled: 500, NumberReady: 499, UpdatedNumberScheduled: updated}

		return podsReady(State{}, []client.Object{&appsv1.DaemonSet{Status: counts}}).Message
	}

	g.Expect(messageAt(7)).To(ContainSubstring("7 of 500"))
	g.Expect(messageAt(7)).NotTo(Equal(messageAt(8)))
}
