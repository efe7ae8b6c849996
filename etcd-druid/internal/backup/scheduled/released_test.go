package scheduled

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestAStoreFromAnEarlierReleaseStillBelongsToItsOwner(t *testing.T) {
	g := NewWithT(t)
	ctx := t.Context()
	bucket := store.Dir("../../../testdata/v1/scheduled-store")

	listed, err := listStore(ctx, bucket)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(checkOwner(listed, "my_team/nightly.1")).To(Succeed())
	g.Expect(checkOwner(listed, "my_team/another")).NotTo(Succeed())

	newest, found := listed.newestRecord()
	g.Expect(found).To(BeTrue())
	g.Expect(newest.cluster).To(Equal(member.ID(0xc1057e2)))

	storedFingerprint, err := newest.readFingerprint(ctx, bucket)
	g.Expect(err).NotTo(HaveOccurred())

	database := filepath.Join(t.TempDir(), "db")

	result, err := restore.Replay(ctx, bucket, member.Target{}, database, nil)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(result.Revision).To(Equal(newest.snapshot.Last))

	// If fingerprints were computed differently, the next snapshot would be refused as another cluster's.
	_, toStored, err := fingerprintDatabase(database, storedFingerprint)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(toStored).To(Equal(relationContinues))
}
