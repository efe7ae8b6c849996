package doris

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyAClusterThatNeverHadVolumesMayBeFounded(t *testing.T) {
	g := NewWithT(t)

	cluster := Cluster{Guarded: true, Groups: []Group{{Role: FE, Name: "fe", Replicas: 3}}}

	cluster.NeverHadVolumes = true
	intent := UpdateIntent(cluster).Step.Intent
	g.Expect(intent.Founding).To(BeTrue())
	g.Expect(intent.Sizes["fe"]).To(Equal(1))

	cluster.NeverHadVolumes = false
	intent = UpdateIntent(cluster).Step.Intent
	g.Expect(intent.Founding).To(BeFalse())
	g.Expect(intent.Sizes["fe"]).NotTo(Equal(1))
}
