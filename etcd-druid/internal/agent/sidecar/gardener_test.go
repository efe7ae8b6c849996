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

// A full snapshot of a busy cluster holds later revisions than its name says. Gardener's restore then needs
// exactly one delta after it to reach that far, and takes the files of one revision in the order of their seconds.
func TestFullSnapshotsUnderLoadSuitGardenersRestore(t *testing.T) {
	b := start(t, "3.6", 1, local(t), func(c *member.BackupConfig) {
		c.DeltaPeriod = 20 * time.Millisecond
	})
	b.Await(current())

	stop := b.keepWriting()

	for range 5 {
		b.takeFull()
	}

	stop()
	b.restored()

	files := b.catalog().Files
	for _, full := range b.fulls() {
		held := b.revisionIn(full)

		for _, delta := range files {
			if delta.Kind == format.Delta && delta.Last < held {
				comesFirst := delta.Last < full.Last || delta.Last == full.Last && delta.Taken.Before(full.Taken)
				b.Expect(comesFirst).To(BeTrue(),
					"%s would be applied to %s, which holds revision %d", delta.Name, full.Name, held)
			}
		}
	}
}

func TestEtcdbrctlRestoresCopiesOfABusyStore(t *testing.T) {
	program := os.Getenv(etcdbrctlVariable)
	if program == "" {
		t.Skipf("set %s to a build of gardener/etcd-backup-restore", etcdbrctlVariable)
	}

	const copies = 20

	b := start(t, "3.5", 1, local(t), func(c *member.BackupConfig) { c.DeltaPeriod = time.Second })
	b.Await(current())

	stop := b.keepWriting()

	var stores []backupdata.Store
	for i := range copies {
		b.takeFull()
		time.Sleep(time.Duration(i%4) * 400 * time.Millisecond)
		stores = append(stores, b.copyStore())
	}

	stop()

	for i, copied := range stores {
		ours := filepath.Join(t.TempDir(), "db")
		result, err := restore.Replay(t.Context(), copied, member.Target{}, ours, nil)
		b.Expect(err).NotTo(HaveOccurred())

		theirs := restoreWith(t, program, copied)
		b.Expect(backupdata.Dump(t, theirs, "key")).To(Equal(backupdata.Dump(t, ours, "key")), "copy %d", i)
		t.Logf("copy %d: revision %d, from %s and %d deltas", i, result.Revision, result.Base, result.Deltas)
	}
}

// restoreWith returns the database that etcdbrctl makes. It finds a Local store below the home directory.
func restoreWith(t *testing.T, program string, copied backupdata.Store) string {
	container := filepath.Dir(copied.Dir)
	dataDir := filepath.Join(t.TempDir(), "data")

	command := exec.CommandContext(t.Context(), program, "restore", "--storage-provider", "Local",
		"--store-container", filepath.Base(container), "--store-prefix", filepath.Base(copied.Dir),
		"--data-dir", dataDir, "--restoration-temp-snapshots-dir", filepath.Join(t.TempDir(), "temp"))
	command.Env = []string{"HOME=" + filepath.Dir(container), "AWS_EC2_METADATA_DISABLED=true"}

	output, err := command.CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s", output[max(0, len(output)-2000):])

	return filepath.Join(dataDir, "member", "snap", "db")
}

// keepWriting has several clients write some hundred times a second.
func (b *backedUp) keepWriting() (stop func()) {
	ctx, cancel := context.WithCancel(b.t.Context())
	client := b.Client(nil)

	var group sync.WaitGroup
	for writer := range 4 {
		group.Go(func() {
			for n := 0; ctx.Err() == nil; n++ {
				_, _ = client.Put(b.t.Context(), &etcdserverpb.PutRequest{
					Key:   fmt.Append(nil, writer, "/", n%150),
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
func (b *backedUp) copyStore() backupdata.Store {
	copied := backupdata.NewStore(b.t, filepath.Join(b.t.TempDir(), "bucket", "etcd"))
	for _, file := range b.catalog().Files {
		copied.Write(file.Key(), b.onDisk().Read(file.Key()))
	}

	return copied
}

func (b *backedUp) revisionIn(full format.File) int64 {
	var database bytes.Buffer
	b.Expect(format.Unpack(b.t.Context(), b.bucket, full, &database)).To(Succeed())

	path := filepath.Join(b.t.TempDir(), "db")
	b.Expect(os.WriteFile(path, database.Bytes(), 0o600)).To(Succeed())

	revision, err := restore.Revision(path)
	b.Expect(err).NotTo(HaveOccurred())

	return revision
}
