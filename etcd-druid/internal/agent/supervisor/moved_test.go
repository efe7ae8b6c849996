package supervisor

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestAVolumeKnowsTheNamespaceThatItWasMovedFrom(t *testing.T) {
	g := NewWithT(t)

	listed := map[member.ID][]string{
		1: {"https://db-0.db-peer.before.svc:2380"},
		2: {"https://db-1.db-peer.before.svc:2380"},
		3: {"https://db-2.example.invalid:2380"},
	}

	g.Expect(movedFrom(listed, 1, "after")).To(Equal("before"))
	g.Expect(movedFrom(listed, 1, "before")).To(BeEmpty())
	g.Expect(movedFrom(listed, 3, "after")).To(BeEmpty(), "an address of its own works anywhere")
	g.Expect(movedFrom(map[member.ID][]string{1: listed[1]}, 1, "after")).To(BeEmpty(), "a lone member needs no peers")
}
