package scheduled

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestAReleasedScheduledSnapshotIsStillItsOwners(t *testing.T) {
	g := NewWithT(t)
	bucket := store.Dir("../../../testdata/v1/scheduled-store")

	found, err := readShelf(t.Context(), bucket)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(checkOwner(found, "my_team/nightly.1")).To(Succeed())
	g.Expect(checkOwner(found, "my_team/another")).NotTo(Succeed())

	newest, recorded := found.newest()
	g.Expect(recorded).To(BeTrue())
	g.Expect(newest.Cluster).To(Equal(member.ID(0xc1057e2)))

	stored, err := newest.read(t.Context(), bucket)
	g.Expect(err).NotTo(HaveOccurred())

	database := filepath.Join(t.TempDir(), "db")
	g.Expect(restore.Replay(t.Context(), bucket, member.Target{}, database, nil)).To(HaveField("Revision", newest.Snapshot.Last))

	// With other digests, the next snapshot would be refused as another cluster's.
	_, verdict, err := examine(database, stored)
	g.Expect(verdict, err).To(Equal(continues))
}
