package ceph_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
)

// purgeErasesTheJournal writes a journal as ceph-csi's internal/journal/voljournal.go does.
func purgeErasesTheJournal(t *testing.T, cluster localceph.Cluster) {
	g := NewWithT(t)
	admin := cluster.Admin(t)

	// Each entry is OBJECT KEY VALUE.
	entries := []string{
		"csi.volumes.default csi.volume.pvc-1 uuid-1",
		"csi.volume.uuid-1 csi.volume.backingsnapshotid handle",
		"rt-backingsnapshot-handle uuid-1 1",
		"csi.snaps.default csi.snap.snapshot-1 uuid-2",
		"csi.snap.uuid-2 csi.source csi-vol-uuid-0",
	}

	locationsByJournalPool := map[string]ceph.Location{
		localceph.BlockPool:    blockLocation("journal"),
		localceph.MetadataPool: fileLocation("journal"),
	}

	for pool, location := range locationsByJournalPool {
		g.Expect(cluster.Prepare(t.Context(), location, 0)).To(Succeed())

		for _, entry := range entries {
			g.Expect(admin.Run("rados -p %s -N journal setomapval %s", pool, entry)).Error().NotTo(HaveOccurred())
		}

		g.Expect(admin.Run("rados -p %s -N neighbor setomapval %s", pool, entries[0])).Error().NotTo(HaveOccurred())

		g.Expect(cluster.Purge(t.Context(), location)).To(Succeed())

		g.Expect(admin.Run("rados -p %s -N journal ls", pool)).To(BeEmpty())
		g.Expect(admin.Run("rados -p %s -N neighbor ls", pool)).To(Equal("csi.volumes.default"))
	}
}
