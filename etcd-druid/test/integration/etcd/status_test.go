package etcd_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
)

func TestANewEtcdReportsWhatGardenersClientsRead(t *testing.T) {
	w := emptyWorld(t)
	w.restartOperator(manualReconcile(), testImages)

	w.create(etcdWith("{replicas: 3, memberNamePrefix: east}"))

	status := w.etcd().Status
	w.Expect(*status.Ready).To(BeTrue())
	w.Expect(*status.ObservedGeneration).To(BeEquivalentTo(1))
	w.Expect(status.LastOperation.Type).To(Equal(v1alpha1.LastOperationTypeCreate))
	w.Expect(status.LastOperation.State).To(Equal(v1alpha1.LastOperationStateSucceeded))
	w.Expect(status.LastErrors).To(BeEmpty())
	w.Expect([]int32{status.Replicas, status.CurrentReplicas, status.ReadyReplicas}).To(HaveEach(int32(3)))

	w.Expect(status.Members).To(HaveExactElements(
		HaveField("Name", "east-db-0"),
		HaveField("Name", "east-db-1"),
		HaveField("Name", "east-db-2"),
	))
	w.Expect(status.Members).To(HaveEach(HaveField("Status", v1alpha1.MemberReady)))
	w.Expect(status.Members).To(ContainElement(HaveField("Role", HaveValue(Equal(v1alpha1.EtcdRoleLeader)))))

	trueConditions := []string{
		"AllMembersReady", "AllMembersUpdated", "DataVolumesReady", "ScaleOperationComplete",
		"SpecAccepted", "FieldsSupported", "ImagesCurrent",
	}

	for _, conditionType := range trueConditions {
		w.Expect(w.condition(conditionType)).To(HavePrefix("True"), conditionType)
	}

	w.Expect(w.condition("Ready")).To(HavePrefix("True Quorate"))
	w.Expect(w.condition("ClusterIDMismatch")).To(HavePrefix("False"))
}

// gauge returns the value of a metric that depends only on the Etcd's status.
func (w *world) gauge(name string) float64 {
	w.t.Helper()

	for _, gauge := range w.Define(w.Model, nil).Gauges {
		if gauge.Name == name {
			value, _ := gauge.Value(w.etcd(), etcd.State{})

			return value
		}
	}

	w.t.Fatalf("there is no gauge %s", name)

	return 0
}

func TestLostQuorumShowsInAGaugeAndHibernationDoesNot(t *testing.T) {
	const quorumLost = "quartet_etcd_quorum_lost"

	w := newWorld(t, "{replicas: 3}")

	w.edit(setting("{replicas: 0}"))
	w.Expect(w.gauge(quorumLost)).To(BeZero())

	w.edit(setting("{replicas: 3}"))
	w.Expect(w.gauge(quorumLost)).To(BeZero())

	w.wipeVolumeOf("db-0")
	w.wipeVolumeOf("db-1")
	w.settle()
	w.Expect(w.gauge(quorumLost)).To(Equal(1.0))
}

func TestAFullDatabaseSaysWhatToDo(t *testing.T) {
	w := newWorld(t, "{replicas: 1, etcd: {quota: 2Mi}, sharedConfig: {autoCompactionRetention: '0'}}")

	w.Model.Grow(0, 2<<20)
	w.settle()

	w.Expect(w.condition("DatabaseHealthy")).To(HavePrefix("False NoSpace"))
	w.Expect(w.condition("Stalled")).To(ContainSubstring("spec.sharedConfig.autoCompactionRetention keeps all history"))

	w.edit(setting("{etcd: {quota: 4Mi}}"))

	w.Expect(w.condition("DatabaseHealthy")).To(HavePrefix("True"))
	w.Expect(w.Events()).To(ContainElement(HavePrefix("Normal AlarmCleared")))
}
