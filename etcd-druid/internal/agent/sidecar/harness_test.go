package sidecar_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

func TestMain(m *testing.M) { agentpods.Main(m) }

// backedUp is a real cluster with real backup containers. Its methods are about the first member.
type backedUp struct {
	*WithT
	*agentpods.Pod
	t      *testing.T
	pods   []*agentpods.Pod
	bucket store.Bucket
	asked  int
}

func start(
	t *testing.T, version string, size int, server objectstore.Server, changes ...func(*member.BackupConfig),
) *backedUp {
	t.Helper()
	cluster := agentpods.NewCluster(t, version)
	config := cluster.BackUp(server.Location, server.CredentialsDir)
	for _, change := range changes {
		change(config)
	}

	pods := cluster.Found(size)

	return &backedUp{WithT: agentpods.Patient(t), Pod: pods[0], t: t, pods: pods, bucket: server.Open(t)}
}

func inState(state member.BackupState, problem string) OmegaMatcher {
	return HaveField("Backup", And(Not(BeNil()), HaveField("State", state), HaveField("Problem", ContainSubstring(problem))))
}

func current() OmegaMatcher { return inState(member.BackupCurrent, "") }

func (b *backedUp) catalog() format.Catalog {
	catalog, err := format.List(b.t.Context(), b.bucket)
	b.Expect(err).NotTo(HaveOccurred())

	return catalog
}

func (b *backedUp) files(kind format.Kind) []format.File {
	return slices.DeleteFunc(b.catalog().Files, func(f format.File) bool { return f.Kind != kind })
}

func (b *backedUp) fulls() []format.File { return b.files(format.Full) }

func (b *backedUp) revision() (revision int64) {
	client := b.Client(nil)
	b.Retry(func(ctx context.Context) error {
		response, err := client.Range(ctx, &etcdserverpb.RangeRequest{Key: []byte("any")})
		revision = response.GetHeader().GetRevision()

		return err
	})

	return revision
}

func (b *backedUp) put(key string, size int, lease int64) {
	client := b.Client(nil)
	b.Retry(func(ctx context.Context) error {
		_, err := client.Put(ctx, &etcdserverpb.PutRequest{
			Key:   []byte(key),
			Value: []byte(strings.Repeat("v", size)),
			Lease: lease,
		})

		return err
	})
}

// takeFull asks every member, as only the one that leads obliges.
func (b *backedUp) takeFull() {
	b.asked++

	id := fmt.Sprint("full-", b.asked)
	for _, pod := range b.pods {
		pod.Ask(member.BackupRequest{Snapshot: member.Snapshot{ID: id, Full: true}})
		defer pod.Ask(member.BackupRequest{})
	}

	b.Eventually(func() bool {
		return slices.ContainsFunc(b.pods, func(pod *agentpods.Pod) bool {
			report, err := pod.Report()
			return err == nil && report.Backup != nil && report.Backup.Snapshot.ID == id && report.Backup.Snapshot.Revision > 0
		})
	}).Should(BeTrue())
}

// restored waits until the store has caught up, and returns the database that it restores to.
func (b *backedUp) restored() string {
	b.t.Helper()
	revision := b.revision()
	path := filepath.Join(b.t.TempDir(), "db")
	b.Eventually(func() int64 { return b.catalog().Latest() }).Should(Equal(revision))
	b.Expect(restore.Replay(b.t.Context(), b.bucket, member.Target{}, path, nil)).To(HaveField("Revision", revision))

	return path
}

// expectRestorable compares every revision of every key with etcd's own database.
func (b *backedUp) expectRestorable() string {
	b.t.Helper()
	path := b.restored()
	original := filepath.Join(b.t.TempDir(), "original")
	stream, err := b.Client(nil).Snapshot(b.t.Context(), &etcdserverpb.SnapshotRequest{})
	b.Expect(err).NotTo(HaveOccurred())

	var content []byte
	for part, err := stream.Recv(); err == nil; part, err = stream.Recv() {
		content = append(content, part.GetBlob()...)
	}

	b.Expect(os.WriteFile(original, content, 0o600)).To(Succeed())
	b.Expect(backupdata.Dump(b.t, path, "key")).To(Equal(backupdata.Dump(b.t, original, "key")))

	return path
}

// expectNoHole fails unless every revision since the first full snapshot is in a delta.
func (b *backedUp) expectNoHole() {
	b.t.Helper()

	reached := b.fulls()[0].Last
	for _, delta := range b.files(format.Delta) {
		b.Expect(delta.First).To(BeNumerically("<=", reached+1), "a hole before %s", delta.Name)
		reached = delta.Last
	}

	b.Expect(reached).To(Equal(b.revision()))
}
