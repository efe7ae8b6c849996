package sidecar_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

const (
	// defaultVersion is the version of etcd for tests that do not depend on it.
	defaultVersion = "3.6"

	// A test's restore gives the new cluster this ID and, unless the test needs another, this first revision.
	restoredCluster  = member.ID(7)
	restoredRevision = 1000
)

func TestMain(m *testing.M) {
	agentpods.Main(m)
}

// backedUpCluster is a real etcd cluster with real backup containers. Its methods act on the first member, unless
// they say otherwise.
type backedUpCluster struct {
	*WithT
	*agentpods.Pod
	t      *testing.T
	pods   []*agentpods.Pod
	bucket store.Bucket
	// fullsRequested gives each request for a full snapshot its own ID.
	fullsRequested int
}

// configChange changes the backup settings before the pods start.
type configChange func(*member.BackupConfig)

// parallelLocalStore makes the test parallel, and returns a store in a temporary directory.
func parallelLocalStore(t *testing.T) objectstore.Server {
	t.Parallel()

	return objectstore.Start(t, store.Local)
}

// configureCluster returns a cluster that backs up to the store, and has no pods yet.
func configureCluster(
	t *testing.T, version string, server objectstore.Server, changes ...configChange,
) *agentpods.Cluster {
	t.Helper()

	cluster := agentpods.NewCluster(t, version)
	config := cluster.EnableBackups(server.Location, server.CredentialsDir)
	for _, change := range changes {
		change(config)
	}

	return cluster
}

func newBackedUpCluster(t *testing.T, server objectstore.Server, pods ...*agentpods.Pod) *backedUpCluster {
	return &backedUpCluster{WithT: agentpods.Patient(t), Pod: pods[0], t: t, pods: pods, bucket: server.Open(t)}
}

// startCluster founds a cluster, and waits until its members serve.
func startCluster(
	t *testing.T, version string, size int, server objectstore.Server, changes ...configChange,
) *backedUpCluster {
	t.Helper()

	pods := configureCluster(t, version, server, changes...).Found(size)

	return newBackedUpCluster(t, server, pods...)
}

// startMember founds a cluster of one member, of the default version.
func startMember(t *testing.T, server objectstore.Server, changes ...configChange) *backedUpCluster {
	t.Helper()

	return startCluster(t, defaultVersion, 1, server, changes...)
}

// backupInState matches a report whose backup has this state, and a problem that contains this text.
func backupInState(state member.BackupState, problem string) OmegaMatcher {
	return HaveField("Backup", And(
		Not(BeNil()),
		HaveField("State", state),
		HaveField("Problem", ContainSubstring(problem)),
	))
}

func backupIsCurrent() OmegaMatcher {
	return backupInState(member.BackupCurrent, "")
}

// fetchIsHopeless matches a report that refuses a fetch, with a problem that contains this text.
func fetchIsHopeless(problem string) OmegaMatcher {
	return HaveField("Backup.Fetch", And(
		HaveField("Hopeless", true),
		HaveField("Problem", ContainSubstring(problem)),
	))
}

func (c *backedUpCluster) catalog() format.Catalog {
	catalog, err := format.List(c.t.Context(), c.bucket)
	c.Expect(err).NotTo(HaveOccurred())

	return catalog
}

func (c *backedUpCluster) filesOfKind(kind format.Kind) []format.File {
	return slices.DeleteFunc(c.catalog().Files, func(file format.File) bool { return file.Kind != kind })
}

func (c *backedUpCluster) fulls() []format.File {
	return c.filesOfKind(format.Full)
}

func (c *backedUpCluster) deltas() []format.File {
	return c.filesOfKind(format.Delta)
}

func (c *backedUpCluster) storeRevision() int64 {
	return c.catalog().Latest()
}

// storeOnDisk gives direct access to the files of a local store.
func (c *backedUpCluster) storeOnDisk() backupdata.Store {
	location := c.Config.Backup.Store

	return backupdata.NewStore(c.t, filepath.Join(location.Container, location.Prefix))
}

func (c *backedUpCluster) deleteFromStore(files ...format.File) {
	for _, file := range files {
		c.Expect(c.bucket.Delete(c.t.Context(), file.Key())).To(Succeed())
	}
}

func (c *backedUpCluster) etcdRevision() int64 {
	client := c.Client(nil)

	var revision int64
	c.Retry(func(ctx context.Context) error {
		response, err := client.Range(ctx, &etcdserverpb.RangeRequest{Key: []byte("any")})
		revision = response.GetHeader().GetRevision()

		return err
	})

	return revision
}

// putKey writes a key with a value of this size.
func (c *backedUpCluster) putKey(key string, size int) {
	c.send(&etcdserverpb.PutRequest{Key: []byte(key), Value: bytes.Repeat([]byte("v"), size)})
}

func (c *backedUpCluster) send(request *etcdserverpb.PutRequest) {
	client := c.Client(nil)

	c.Retry(func(ctx context.Context) error {
		_, err := client.Put(ctx, request)
		return err
	})
}

func (c *backedUpCluster) grantLease(id, ttl int64) {
	request := &etcdserverpb.LeaseGrantRequest{ID: id, TTL: ttl}

	c.Expect(c.Client(nil).LeaseGrant(c.t.Context(), request)).Error().NotTo(HaveOccurred())
}

// deleteFolder deletes all keys that begin with the folder and a slash, in one revision.
func (c *backedUpCluster) deleteFolder(folder string) {
	// "0" is the character after "/".
	request := &etcdserverpb.DeleteRangeRequest{Key: []byte(folder + "/"), RangeEnd: []byte(folder + "0")}

	c.Expect(c.Client(nil).DeleteRange(c.t.Context(), request)).Error().NotTo(HaveOccurred())
}

func putOperation(put *etcdserverpb.PutRequest) *etcdserverpb.RequestOp {
	return &etcdserverpb.RequestOp{Request: &etcdserverpb.RequestOp_RequestPut{RequestPut: put}}
}

// takeFull requests a full snapshot and waits for it. It asks every member, because only the leader takes one.
func (c *backedUpCluster) takeFull() {
	c.fullsRequested++
	id := fmt.Sprint("full-", c.fullsRequested)

	for _, pod := range c.pods {
		pod.SetBackupRequest(member.BackupRequest{Snapshot: member.Snapshot{ID: id, Full: true}})
		defer pod.SetBackupRequest(member.BackupRequest{})
	}

	hasAnswered := func(pod *agentpods.Pod) bool {
		report, err := pod.Report()
		if err != nil || report.Backup == nil {
			return false
		}

		answer := report.Backup.Snapshot

		return answer.ID == id && answer.Revision > 0
	}

	c.Eventually(func() bool { return slices.ContainsFunc(c.pods, hasAnswered) }).Should(BeTrue())
}

// replayTo builds a temporary database from the store.
func (c *backedUpCluster) replayTo(target member.Target) (restore.Result, error) {
	return restore.Replay(c.t.Context(), c.bucket, target, filepath.Join(c.t.TempDir(), "db"), nil)
}

// awaitBackup waits until the store has caught up with etcd, and returns the path of a database restored from it.
func (c *backedUpCluster) awaitBackup() string {
	c.t.Helper()

	revision := c.etcdRevision()
	c.Eventually(c.storeRevision).Should(Equal(revision))

	path := filepath.Join(c.t.TempDir(), "db")
	c.Expect(restore.Replay(c.t.Context(), c.bucket, member.Target{}, path, nil)).To(HaveField("Revision", revision))

	return path
}

// expectRestorable is like awaitBackup, and also compares every revision of every key with etcd's own database.
func (c *backedUpCluster) expectRestorable() string {
	c.t.Helper()

	restored := c.awaitBackup()
	original := c.saveEtcdDatabase()
	c.Expect(backupdata.ReadBucket(c.t, restored, "key")).To(Equal(backupdata.ReadBucket(c.t, original, "key")))

	return restored
}

// saveEtcdDatabase returns the path of a copy of etcd's database.
func (c *backedUpCluster) saveEtcdDatabase() string {
	c.t.Helper()

	stream, err := c.Client(nil).Snapshot(c.t.Context(), &etcdserverpb.SnapshotRequest{})
	c.Expect(err).NotTo(HaveOccurred())

	var content []byte
	for {
		response, err := stream.Recv()
		if err != nil {
			break
		}

		content = append(content, response.GetBlob()...)
	}

	path := filepath.Join(c.t.TempDir(), "original")
	c.Expect(os.WriteFile(path, content, 0o600)).To(Succeed())

	return path
}

// expectNoHole fails unless every revision since the first full snapshot is in a delta.
func (c *backedUpCluster) expectNoHole() {
	c.t.Helper()

	reached := c.fulls()[0].Last
	for _, delta := range c.deltas() {
		c.Expect(delta.First).To(BeNumerically("<=", reached+1), "a hole before %s", delta.Name)
		reached = delta.Last
	}

	c.Expect(reached).To(Equal(c.etcdRevision()))
}

// restoreLatest makes the member start a new cluster from the store, as a recovery does. It returns the survey of the
// store from before the restore.
func (c *backedUpCluster) restoreLatest(recovery string, firstRevision int64) member.Survey {
	fetched := c.fetchLatest(recovery)
	c.restoreFetched(recovery, fetched.Token, firstRevision)
	c.SetBackupRequest(member.BackupRequest{})

	return *fetched.Backup.Survey
}

func (c *backedUpCluster) fetchLatest(recovery string) member.Report {
	c.SetBackupRequest(member.BackupRequest{Fetch: member.Fetch{ID: recovery}})

	return c.Await(HaveField("Backup.Fetch.Revision", BeNumerically(">", 0)), HaveField("Backup.Survey", Not(BeNil())))
}

func (c *backedUpCluster) restoreFetched(recovery, token string, firstRevision int64) member.Report {
	c.Order(member.Order{Verb: member.Freeze, Token: token, Recovery: recovery})
	c.Await(HaveField("Frozen", recovery))

	c.Order(member.Order{
		Verb:      member.Restore,
		Token:     token,
		Recovery:  recovery,
		Fetched:   recovery,
		ClusterID: restoredCluster,
		Revision:  firstRevision,
	})

	return c.Await(HaveField("ClusterID", restoredCluster), HaveField("Serving()", true))
}
