package main

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

func TestListShowsChainsHolesAndWhatIsAbandoned(t *testing.T) {
	g := NewWithT(t)
	s, h := oneChain(t, t.TempDir())
	s.Full(h, 35, 35, format.None)
	s.Delta(h.Between(36, 45), format.None)
	s.Delta(h.Between(48, 50), format.None)

	g.Expect(byHand(t, listCommand(), "--store", s.Dir)).To(HaveSuffix(`
Restorable:  10-30, 35-45
Holes:       31-34, 46-50
Latest:      revision 50, which no chain reaches
`))

	s.Era(format.Era{Number: 1, Cluster: 0xc1, Etcd: "ours/main", Kept: 40, First: 1000, Began: h.Now})
	next := h.Restored(40, 1000, h.Now).Until(1005)
	s.Full(next, 1000, 1000, format.None)
	s.Delta(next.Between(1001, 1005), format.None)

	g.Expect(byHand(t, listCommand(), "--store", s.Dir)).To(And(
		MatchRegexp(`\nv2/Full-00000000-00000035-\d+ +35 +2020-01-01T00:34:00Z .*\n  v2/Incr-\S+ +36-45 .* partly abandoned\n  v2/Incr-\S+ +48-50 .*  abandoned\n`),
		HaveSuffix(`
Era 1:       cluster c1, from 2020-01-01T00:49:00Z, of ours/main; restored revision 40 as 1000
Restorable:  10-30, 35-45, 1000-1005
Holes:       31-34, 46-50
Abandoned:   41-50
Latest:      revision 1005
`)))

	_, err := byHand(t, listCommand(), "--store", t.TempDir())
	g.Expect(err).To(MatchError(ContainSubstring("holds no snapshots")))
}
