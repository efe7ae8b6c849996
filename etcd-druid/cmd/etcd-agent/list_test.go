package main

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

func TestListShowsChainsHolesAndWhatIsAbandoned(t *testing.T) {
	g := NewWithT(t)

	backups, history := storeWithOneChain(t, t.TempDir())
	backups.WriteFull(history, 35, 35, format.None)
	backups.WriteDelta(history.Between(36, 45), format.None)
	backups.WriteDelta(history.Between(48, 50), format.None)

	g.Expect(execute(t, listCommand(), "--store", backups.Dir)).To(HaveSuffix(`
Restorable:  10-30, 35-45
Holes:       31-34, 46-50
Latest:      revision 50, which no chain reaches
`))

	// A restore to revision 40 abandons the later revisions.
	backups.WriteEra(format.Era{Number: 1, Cluster: 0xc1, Etcd: "ours/main", Kept: 40, First: 1000, Began: history.Now})
	restored := history.Restored(40, 1000, history.Now).WriteUntil(1005)
	backups.WriteFull(restored, 1000, 1000, format.None)
	backups.WriteDelta(restored.Between(1001, 1005), format.None)

	output, err := execute(t, listCommand(), "--store", backups.Dir)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(output).To(MatchRegexp(`
v2/Full-00000000-00000035-\d+ +35 +2020-01-01T00:34:00Z .*
  v2/Incr-\S+ +36-45 .* partly abandoned
  v2/Incr-\S+ +48-50 .*  abandoned
`))
	g.Expect(output).To(HaveSuffix(`
Era 1:       cluster c1, from 2020-01-01T00:49:00Z, of ours/main; restored revision 40 as 1000
Restorable:  10-30, 35-45, 1000-1005
Holes:       31-34, 46-50
Abandoned:   41-50
Latest:      revision 1005
`))
}

func TestListFailsForAnEmptyStore(t *testing.T) {
	_, err := execute(t, listCommand(), "--store", t.TempDir())

	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("holds no snapshots")))
}
