package scheduled

import (
	"bytes"
	"context"
	"io"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/stocketcd"
)

func isSnapshotKey(key string) bool {
	return strings.HasPrefix(key, "v2/")
}

// corruptingBucket stores zeros in place of each snapshot.
type corruptingBucket struct {
	store.Bucket
}

func (b corruptingBucket) Put(ctx context.Context, key string, content *io.SectionReader) error {
	if isSnapshotKey(key) {
		zeros := make([]byte, content.Size())
		content = io.NewSectionReader(bytes.NewReader(zeros), 0, content.Size())
	}

	return b.Bucket.Put(ctx, key, content)
}

// lockedBucket refuses to delete snapshots.
type lockedBucket struct {
	store.Bucket
}

func (b lockedBucket) Delete(ctx context.Context, key string) error {
	if isSnapshotKey(key) {
		return store.ErrLocked
	}

	return b.Bucket.Delete(ctx, key)
}

func TestNoOldSnapshotIsDeletedUntilTheNewOneIsVerified(t *testing.T) {
	g := NewWithT(t)
	ctx := t.Context()
	bucket := store.Dir(t.TempDir())
	etcd := stocketcd.NewEtcd(t, "3.6").StartNewCluster(t.TempDir())

	run := Run{
		Endpoints:      []source.Endpoint{{Address: strings.TrimPrefix(etcd.ClientURL, "http://")}},
		Bucket:         bucket,
		Owner:          "my_team/nightly.1",
		Keep:           1,
		RequestTimeout: 10 * time.Second,
	}

	g.Expect(run.Do(ctx)).To(HaveSuffix("deleted: 0"))

	afterFirstRun, err := bucket.List(ctx, "v2/")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(afterFirstRun).To(HaveLen(1))

	// A snapshot that cannot be read back is removed, and the old one stays.
	run.Bucket = corruptingBucket{Bucket: bucket}

	_, err = run.Do(ctx)
	g.Expect(ProblemOf(err).Report()).To(HavePrefix("StoreFailed: reading the snapshot back"))
	g.Expect(bucket.List(ctx, "v2/")).To(Equal(afterFirstRun))

	// A locked snapshot does not fail the run, and a later run deletes it.
	run.Bucket = lockedBucket{Bucket: bucket}
	g.Expect(run.Do(ctx)).To(HaveSuffix("deleted: 0"))

	run.Bucket = bucket
	g.Expect(run.Do(ctx)).To(HaveSuffix("deleted: 2"))
}
