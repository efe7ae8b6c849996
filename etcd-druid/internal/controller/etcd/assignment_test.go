package etcd

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

func TestATaskLearnsOfItsEtcdsRefusedPod(t *testing.T) {
	g := NewWithT(t)
	restore := quorum.Task{Restore: &member.Target{}}

	recovering := unknownCondition(stepMembership, "Recovering", "")
	podRefused := falseCondition("pod-start", "PodRefused", "exceeded quota")

	etcd := etcdWith("{}")
	etcd.Status.PendingSteps = []metav1.Condition{recovering}

	patience := TaskProgress(etcd, restore).Patience
	g.Expect(patience).To(BeNumerically(">=", day), "the Etcd says when its own work is overdue")

	etcd.Status.PendingSteps = []metav1.Condition{podRefused, recovering}

	progress := TaskProgress(etcd, restore)
	g.Expect(progress.Blocked()).To(BeTrue())
	g.Expect(progress.Message).To(Equal("exceeded quota"))
}
