package sidecar_test

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

const restoredCluster = member.ID(7)

// restoreLatest has the member start a new cluster from the store, as a recovery does.
func (b *backedUp) restoreLatest(recovery string, first int64) member.Survey {
	fetched := b.fetchLatest(recovery)
	b.restoreFetched(recovery, fetched.Token, first)
	b.Ask(member.BackupRequest{})

	return *fetched.Backup.Survey
}

func (b *backedUp) fetchLatest(recovery string) member.Report {
	b.Ask(member.BackupRequest{Fetch: member.Fetch{ID: recovery}})

	return b.Await(HaveField("Backup.Fetch.Revision", BeNumerically(">", 0)), HaveField("Backup.Survey", Not(BeNil())))
}

func (b *backedUp) restoreFetched(recovery, token string, first int64) member.Report {
	b.Order(member.Order{Verb: member.Freeze, Token: token, Recovery: recovery})
	b.Await(HaveField("Frozen", recovery))

	b.Order(member.Order{
		Verb:      member.Restore,
		Token:     token,
		Recovery:  recovery,
		Fetched:   recovery,
		ClusterID: restoredCluster,
		Revision:  first,
	})

	return b.Await(HaveField("ClusterID", restoredCluster), HaveField("Serving()", true))
}

func quickTakeover(c *member.BackupConfig) {
	c.TakeoverSilence = 3 * time.Second
}

// startElsewhere is the same Etcd in another Kubernetes cluster: it restores the store, and then claims it.
func startElsewhere(t *testing.T, server objectstore.Server, changes ...func(*member.BackupConfig)) *backedUp {
	cluster := agentpods.NewCluster(t, "3.6")
	config := cluster.BackUp(server.Location, server.CredentialsDir)
	for _, change := range changes {
		change(config)
	}

	pod := cluster.Pod(0)
	pod.Start()
	pod.Await(HaveField("Volume", member.VolumeEmpty))

	const first = 1_000_000_100
	b := &backedUp{WithT: agentpods.Patient(t), Pod: pod, t: t, pods: []*agentpods.Pod{pod}, bucket: server.Open(t)}
	survey := b.restoreLatest("drill", first)

	b.Ask(member.BackupRequest{Claim: member.Claim{
		Cluster:     restoredCluster,
		Supersedes:  survey.Owner,
		Kept:        survey.Latest,
		First:       first,
		Borrowed:    true,
		LastWritten: survey.LastWritten,
	}})

	return b
}

func TestADrillLeavesTheStoreOfAnIdleOwnerAlone(t *testing.T) {
	server := local(t)
	owner := start(t, "3.6", 1, server, quickTakeover)
	owner.Put(3)
	owner.restored()
	owner.Await(current())
	before := owner.catalog()

	drill := startElsewhere(t, server)
	drill.Expect(drill.Count()).To(Equal(3))
	drill.put("drill", 1, 0)
	drill.Await(inState(member.BackupRefused, "has been silent for 1h"))

	owner.Expect(owner.catalog().Eras).To(Equal(before.Eras))
	owner.Expect(owner.catalog().Heartbeats).To(HaveEach(HaveField("Cluster", before.Eras[0].Cluster)))
	owner.Put(4)
	owner.expectRestorable()
}

func TestBackupsResumeByThemselvesOnceTheOwnerIsGone(t *testing.T) {
	server := local(t)
	owner := start(t, "3.6", 1, server)
	owner.Put(3)
	owner.restored()
	owner.Crash()

	heir := startElsewhere(t, server, quickTakeover)
	heir.put("before the takeover", 1, 0)
	heir.Await(current())

	heir.Expect(heir.catalog().Eras).To(HaveLen(2))
	heir.Expect(heir.catalog().Files).To(HaveEach(HaveField("Aside()", false)))
	heir.restored()
}

func TestTheStoreOfAHibernatedOwnerIsNotTakenOver(t *testing.T) {
	server := local(t)
	owner := start(t, "3.6", 1, server)
	owner.Await(current())
	owner.Ask(member.BackupRequest{Snapshot: member.Snapshot{ID: "hibernate", Hibernate: true}})
	owner.Await(HaveField("Backup.Snapshot.Revision", BeNumerically(">", 0)))
	owner.Stop()

	startElsewhere(t, server, quickTakeover).Await(inState(member.BackupRefused, "is hibernated"))
}

func TestGardenersSidecarSeesNothingOfAClusterThatTookItsStoreOver(t *testing.T) {
	server := local(t)
	theirs := start(t, "3.6", 1, server)
	theirs.Put(3)
	theirs.restored()
	theirs.Stop()

	disk := theirs.onDisk()
	theirs.Expect(os.RemoveAll(disk.Path("quartet"))).To(Succeed())
	visible := func() ([]store.Object, error) { return disk.List(t.Context(), "v2/") }
	before, err := visible()
	theirs.Expect(err).NotTo(HaveOccurred())

	trial := startElsewhere(t, server, quickTakeover, func(c *member.BackupConfig) {
		c.Retention = member.Retention{Limit: 1, Period: 100 * time.Millisecond}
	})
	trial.Await(current())
	trial.Put(5)
	trial.restored()
	trial.Expect(visible()).To(Equal(before))

	// The sidecar was only slow.
	last := theirs.catalog().Eras[0].Kept
	theirFull := theirs.fulls()[0]

	late := theirFull.Name
	late.Taken = time.Now().Add(time.Hour)
	disk.Write(late.Key(), disk.Read(theirFull.Key()))
	trial.Await(inState(member.BackupRefused, "still writes to the store"))

	trial.Expect(restore.Replay(t.Context(), trial.bucket, member.Target{}, filepath.Join(t.TempDir(), "db"), nil)).To(HaveField("Revision", last))
}

func TestARestoredClusterIsNotCreditedWithTheBackupsOfTheOneThatItReplaced(t *testing.T) {
	b := start(t, "3.6", 1, local(t))
	b.Await(current())
	fetched := b.fetchLatest("undo")

	// A quick restore can fall between two of the backup container's looks at etcd.
	b.Expect(syscall.Kill(b.BackupPID(), syscall.SIGSTOP)).To(Succeed())
	restored := b.restoreFetched("undo", fetched.Token, 1000)

	b.Expect(restored).NotTo(current())
}

func TestTheStoreRefusesARestoreTaskThatItHasSeenBefore(t *testing.T) {
	b := start(t, "3.6", 1, local(t))
	replaced := b.Await(current()).ClusterID
	b.restoreLatest("undo", 1000)

	task := member.RestoreTask{Key: "undo", UID: "first"}
	b.Ask(member.BackupRequest{Claim: member.Claim{
		Cluster:    restoredCluster,
		Supersedes: replaced,
		Kept:       1,
		First:      1000,
		Task:       task,
	}})

	b.Await(current())

	task.UID = "created again"
	b.Ask(member.BackupRequest{Fetch: member.Fetch{ID: "again", Task: task}})
	b.Await(HaveField("Backup.Fetch", And(HaveField("Hopeless", true), HaveField("Problem", ContainSubstring("use another name")))))
}

func TestWritesBetweenARestoreAndItsFirstSnapshotCanBeRestored(t *testing.T) {
	b := start(t, "3.6", 1, local(t))
	replaced := b.Await(current()).ClusterID
	b.restoreLatest("undo", 1000)
	b.Put(5)

	b.Ask(member.BackupRequest{Claim: member.Claim{
		Cluster:    restoredCluster,
		Supersedes: replaced,
		Kept:       1,
		First:      1000,
	}})

	b.Eventually(func() (restore.Result, error) {
		return restore.Replay(t.Context(), b.bucket, member.Target{Revision: 1003}, filepath.Join(t.TempDir(), "db"), nil)
	}).Should(HaveField("Revision", int64(1003)))
}

func TestChangesOfUsersDoNotShortenTheWindow(t *testing.T) {
	b := start(t, "3.6", 1, local(t), func(c *member.BackupConfig) {
		c.Retention = member.Retention{Limit: 1, Deltas: time.Hour, Period: 100 * time.Millisecond}
	})
	b.Await(current())
	b.Put(2)

	for i := range 2 {
		b.Expect(b.Client(nil).RoleAdd(t.Context(), &etcdserverpb.AuthRoleAddRequest{Name: fmt.Sprint("role", i)})).Error().NotTo(HaveOccurred())
		b.Eventually(b.fulls).Should(HaveLen(2 + i))
	}

	b.Consistently(b.fulls).Should(HaveLen(3))
	b.Expect(restore.Replay(t.Context(), b.bucket, member.Target{Revision: 2}, filepath.Join(t.TempDir(), "db"), nil)).Error().NotTo(HaveOccurred())
}

func TestAClusterOnCopiesOfTheOwnersVolumesWritesNothing(t *testing.T) {
	server := local(t)
	owner := start(t, "3.6", 1, server, quickTakeover)
	owner.Put(3)
	owner.restored()
	owner.Stop()

	// The twin waits long enough not to take one late heartbeat for the owner's end.
	elsewhere := agentpods.NewCluster(t, "3.6")
	elsewhere.BackUp(server.Location, server.CredentialsDir).TakeoverSilence = 20 * time.Second
	twin := elsewhere.Pod(0)
	owner.Expect(os.CopyFS(twin.Path("volume"), os.DirFS(owner.Path("volume")))).To(Succeed())

	owner.Start()
	owner.Await(current())
	twin.Start()
	twin.Put(6)
	twin.Await(inState(member.BackupRefused, "copies of the other's volumes"))

	owner.put("the owner's", 1, 0)
	owner.expectRestorable()
}
