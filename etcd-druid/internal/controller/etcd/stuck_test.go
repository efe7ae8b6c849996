package etcd

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

func TestAnOversizedSpecNamesItsField(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")

	variables := func(count, size int) func(*v1alpha1.Etcd) {
		return func(etcd *v1alpha1.Etcd) {
			etcd.Spec.Etcd.Env = nil
			for i := range count {
				etcd.Spec.Etcd.Env = append(etcd.Spec.Etcd.Env, corev1.EnvVar{
					Name:  strings.Repeat("A", i+1),
					Value: strings.Repeat("x", size),
				})
			}
		}
	}

	for _, c := range []struct {
		edit  func(*v1alpha1.Etcd)
		field string
	}{
		{variables(1, 480_000), "spec.etcd.env[0].value: "},
		{variables(1, 140_000), "spec.etcd.env[0].value: "},
		{variables(5, 60_000), "spec.etcd.env: "},
	} {
		w.Expect(w.edit(c.edit)).To(BeEmpty())
		w.Expect(w.condition("Stalled")).To(HavePrefix("True InvalidSpec: " + c.field))
		w.Expect(w.condition("Ready")).To(HavePrefix("True"))
	}

	w.edit(variables(2, 100_000))
	w.Expect(w.condition("AllMembersUpdated")).To(HavePrefix("True"))
	w.Expect(w.condition("Stalled")).To(HavePrefix("False"))
}

func TestARefusedHibernationIsNotReportedAsOne(t *testing.T) {
	running := quorum.Slot{
		Claim:  quorum.Claim{Deleted: true},
		Pod:    quorum.Pod{Exists: true},
		Report: &member.Report{Running: true, Volume: member.VolumeData},
	}

	s := State{
		records: records{Accepted: &acceptedSpec{}},
		Cluster: quorum.Cluster{Intent: quorum.Intent{Size: 1}, Slots: []quorum.Slot{running}},
	}

	NewWithT(t).Expect(quorate(s, &v1alpha1.EtcdStatus{ClusterID: "1"}).Reason).To(Equal(v1alpha1.ReasonQuorumLost))
}

func TestAnEditMayWaitForAMaintenanceWindow(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")
	w.upgradeOperator(false, testDefaults)
	w.edit(setting("{replicas: 3}"))

	w.Wait(2 * day)
	w.settle()
	w.Expect(w.condition("Reconciling")).To(HavePrefix("True " + reasonAwaiting))

	w.Wait(6 * day)
	w.settle()
	w.Expect(w.condition("Stalled")).To(HavePrefix("True " + reasonAwaiting))
	w.Expect(w.condition("Ready")).To(HavePrefix("True"))

	w.edit(annotating(v1alpha1.OperationAnnotation, v1alpha1.OperationReconcile))
	w.Expect(w.etcd().Status.ReadyReplicas).To(BeEquivalentTo(3))
}

func TestATaskLearnsOfItsEtcdsRefusedPod(t *testing.T) {
	g := NewWithT(t)
	restore := quorum.Task{Restore: &member.Target{}}

	etcd := etcdWith("{}")
	etcd.Status.PendingSteps = []metav1.Condition{{
		Type:   stepMembership,
		Status: metav1.ConditionUnknown,
		Reason: "Recovering",
	}}

	g.Expect(Progress(etcd, restore).Patience).To(BeNumerically(">=", day), "the Etcd says when its own work is overdue")

	refused := metav1.Condition{
		Type:    "pod-start",
		Status:  metav1.ConditionFalse,
		Reason:  "PodRefused",
		Message: "exceeded quota",
	}

	etcd.Status.PendingSteps = append([]metav1.Condition{refused}, etcd.Status.PendingSteps...)
	g.Expect(Progress(etcd, restore)).To(And(HaveField("Blocked()", true), HaveField("Message", "exceeded quota")))
}
