package sidecar_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

const etcdbrctlVariable = "QUARTET_ETCDBRCTL"

// A full snapshot of a busy cluster holds later revisions than its name says. Gardener's restore then needs the first
// delta after the snapshot to reach at least that far. It sorts files that end at the same revision by their time.
func TestFullSnapshotsUnderLoadSuitGardenersRestore(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t), func(config *member.BackupConfig) {
		config.DeltaPeriod = 20 * time.Millisecond
	})
	cluster.Await(backupIsCurrent())

	stopWriting := cluster.keepWriting()
	for range 5 {
		cluster.takeFull()
	}

	stopWriting()
	cluster.awaitBackup()

	deltas := cluster.deltas()
	for _, full := range cluster.fulls() {
		actualRevision := cluster.revisionIn(full)

		for _, delta := range deltas {
			if delta.Last >= actualRevision {
				continue
			}

			cluster.Expect(sortsBefore(delta, full)).To(BeTrue(),
				"%s would be applied to %s, which holds revision %d", delta.Name, full.Name, actualRevision)
		}
	}
}

// sortsBefore is the order in which Gardener's restore takes the files.
func sortsBefore(a, b format.File) bool {
	if a.Last != b.Last {
		return a.Last < b.Last
	}

	return a.Taken.Before(b.Taken)
}

func TestEtcdbrctlRestoresCopiesOfABusyStore(t *testing.T) {
	const copies = 20

	etcdbrctl := os.Getenv(etcdbrctlVariable)
	if etcdbrctl == "" {
		t.Skipf("set %s to a build of gardener/etcd-backup-restore", etcdbrctlVariable)
	}

	cluster := startCluster(t, "3.5", 1, parallelLocalStore(t), func(config *member.BackupConfig) {
		config.DeltaPeriod = time.Second
	})
	cluster.Await(backupIsCurrent())

	stopWriting := cluster.keepWriting()

	var stores []backupdata.Store
	for i := range copies {
		cluster.takeFull()

		// The copies are made at different points of the delta period.
		time.Sleep(time.Duration(i%4) * 400 * time.Millisecond)
		stores = append(stores, cluster.copyStore())
	}

	stopWriting()

	for i, copied := range stores {
		ours := filepath.Join(t.TempDir(), "db")
		result, err := restore.Replay(t.Context(), copied, member.Target{}, ours, nil)
		cluster.Expect(err).NotTo(HaveOccurred())

		theirs := restoreWithEtcdbrctl(t, etcdbrctl, copied)
		cluster.Expect(backupdata.ReadBucket(t, theirs, "key")).
			To(Equal(backupdata.ReadBucket(t, ours, "key")), "copy %d", i)
		t.Logf("copy %d: revision %d, from %s and %d deltas", i, result.Revision, result.Base, result.Deltas)
	}
}

// restoreWithEtcdbrctl returns the path of the database that etcdbrctl restores from a store.
func restoreWithEtcdbrctl(t *testing.T, etcdbrctl string, source backupdata.Store) string {
	container := filepath.Dir(source.Dir)
	dataDir := filepath.Join(t.TempDir(), "data")

	command := exec.CommandContext(t.Context(), etcdbrctl, "restore",
		"--storage-provider", "Local",
		"--store-container", filepath.Base(container),
		"--store-prefix", filepath.Base(source.Dir),
		"--data-dir", dataDir,
		"--restoration-temp-snapshots-dir", filepath.Join(t.TempDir(), "temp"))

	// etcdbrctl looks for a Local store below the home directory.
	command.Env = []string{"HOME=" + filepath.Dir(container), "AWS_EC2_METADATA_DISABLED=true"}

	output, err := command.CombinedOutput()
	endOfOutput := output[max(0, len(output)-2000):]
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s", endOfOutput)

	return filepath.Join(dataDir, "member", "snap", "db")
}

// keepWriting makes several clients write a few hundred times a second, until the returned function is called.
func (c *backedUpCluster) keepWriting() func() {
	const (
		writers       = 4
		keysPerWriter = 150
	)

	ctx, cancel := context.WithCancel(c.t.Context())
	client := c.Client(nil)

	var group sync.WaitGroup
	for writer := range writers {
		group.Go(func() {
			for n := 0; ctx.Err() == nil; n++ {
				// The call does not use ctx, so that no write is still on its way when the writers have stopped.
				_, _ = client.Put(c.t.Context(), &etcdserverpb.PutRequest{
					Key:   fmt.Append(nil, writer, "/", n%keysPerWriter),
					Value: fmt.Append(nil, n),
				})

				time.Sleep(5 * time.Millisecond)
			}
		})
	}

	return func() {
		cancel()
		group.Wait()
	}
}

// copyStore copies the snapshots as they are at this moment.
func (c *backedUpCluster) copyStore() backupdata.Store {
	copied := backupdata.NewStore(c.t, filepath.Join(c.t.TempDir(), "bucket", "etcd"))
	for _, file := range c.catalog().Files {
		copied.Write(file.Key(), c.storeOnDisk().Read(file.Key()))
	}

	return copied
}

// revisionIn returns the revision that a full snapshot really holds.
func (c *backedUpCluster) revisionIn(full format.File) int64 {
	var database bytes.Buffer
	c.Expect(format.Unpack(c.t.Context(), c.bucket, full, &database)).To(Succeed())

	path := filepath.Join(c.t.TempDir(), "db")
	c.Expect(os.WriteFile(path, database.Bytes(), 0o600)).To(Succeed())

	revision, err := restore.Revision(path)
	c.Expect(err).NotTo(HaveOccurred())

	return revision
}
