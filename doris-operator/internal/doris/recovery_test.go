package doris

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestRecoveryEndsOnlyOnceThereIsAMaster(t *testing.T) {
	g := NewWithT(t)

	cluster := healthyCluster(3, 0)
	g.Expect(EndRecovery(cluster).Step).To(BeNil())

	cluster.changePods(FE, func(ordinal int, pod *Pod) { pod.Recovers = ordinal == 1 })
	g.Expect(EndRecovery(cluster).Step).To(Equal(&Step{Verb: ForbidRecovery, Pods: []string{"fe-1"}}))

	cluster.Survey = Survey{Problem: "down"}
	g.Expect(EndRecovery(cluster).Step).To(BeNil())
}
