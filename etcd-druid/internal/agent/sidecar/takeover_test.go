package sidecar_test

import (
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

func quickTakeover(config *member.BackupConfig) {
	config.TakeoverSilence = 3 * time.Second
}

// startElsewhere starts the same Etcd in another Kubernetes cluster. It restores from the store, and then claims it.
func startElsewhere(t *testing.T, server objectstore.Server, changes ...configChange) *backedUpCluster {
	const firstRevision = 1_000_000_100

	pod := configureCluster(t, defaultVersion, server, changes...).Pod(0)
	pod.Start()
	pod.Await(HaveField("Volume", member.VolumeEmpty))

	cluster := newBackedUpCluster(t, server, pod)
	survey := cluster.restoreLatest("drill", firstRevision)

	cluster.SetBackupRequest(member.BackupRequest{Claim: member.Claim{
		Cluster:     restoredCluster,
		Supersedes:  survey.Owner,
		Kept:        survey.Latest,
		First:       firstRevision,
		Borrowed:    true,
		LastWritten: survey.LastWritten,
	}})

	return cluster
}

func TestADrillLeavesTheStoreOfAnIdleOwnerAlone(t *testing.T) {
	server := parallelLocalStore(t)
	owner := startMember(t, server, quickTakeover)
	owner.PutKeys(3)
	owner.awaitBackup()
	owner.Await(backupIsCurrent())
	before := owner.catalog()

	drill := startElsewhere(t, server)
	drill.Expect(drill.CountKeys()).To(Equal(3))
	drill.putKey("drill", 1)
	drill.Await(backupInState(member.BackupRefused, "has been silent for 1h"))

	owner.Expect(owner.catalog().Eras).To(Equal(before.Eras))
	owner.Expect(owner.catalog().Heartbeats).To(HaveEach(HaveField("Cluster", before.Eras[0].Cluster)))
	owner.PutKeys(4)
	owner.expectRestorable()
}

func TestBackupsResumeByThemselvesOnceTheOwnerIsGone(t *testing.T) {
	server := parallelLocalStore(t)
	owner := startMember(t, server)
	owner.PutKeys(3)
	owner.awaitBackup()
	owner.Crash()

	successor := startElsewhere(t, server, quickTakeover)
	successor.putKey("before the takeover", 1)
	successor.Await(backupIsCurrent())

	successor.Expect(successor.catalog().Eras).To(HaveLen(2))
	successor.Expect(successor.catalog().Files).To(HaveEach(HaveField("Aside()", false)))
	successor.awaitBackup()
}

func TestTheStoreOfAHibernatedOwnerIsNotTakenOver(t *testing.T) {
	server := parallelLocalStore(t)
	owner := startMember(t, server)
	owner.Await(backupIsCurrent())
	owner.SetBackupRequest(member.BackupRequest{Snapshot: member.Snapshot{ID: "hibernate", Hibernate: true}})
	owner.Await(HaveField("Backup.Snapshot.Revision", BeNumerically(">", 0)))
	owner.Stop()

	other := startElsewhere(t, server, quickTakeover)

	other.Await(backupInState(member.BackupRefused, "is hibernated"))
}

func TestGardenersSidecarSeesNothingOfAClusterThatTookItsStoreOver(t *testing.T) {
	server := parallelLocalStore(t)
	gardener := startMember(t, server)
	gardener.PutKeys(3)
	gardener.awaitBackup()
	gardener.Stop()

	// Without the folder quartet, the store is as Gardener's sidecar would have left it.
	disk := gardener.storeOnDisk()
	gardener.Expect(os.RemoveAll(disk.Path("quartet"))).To(Succeed())
	visibleBefore, err := disk.List(t.Context(), "v2/")
	gardener.Expect(err).NotTo(HaveOccurred())

	trial := startElsewhere(t, server, quickTakeover, func(config *member.BackupConfig) {
		config.Retention = member.Retention{Limit: 1, Period: 100 * time.Millisecond}
	})
	trial.Await(backupIsCurrent())
	trial.PutKeys(5)
	trial.awaitBackup()
	trial.Expect(disk.List(t.Context(), "v2/")).To(Equal(visibleBefore))

	// Gardener's sidecar writes again. The new cluster stops, and the store restores to Gardener's data.
	gardenersRevision := gardener.catalog().Eras[0].Kept
	gardenersFull := gardener.fulls()[0]

	lateName := gardenersFull.Name
	lateName.Taken = time.Now().Add(time.Hour)
	disk.Write(lateName.Key(), disk.Read(gardenersFull.Key()))

	trial.Await(backupInState(member.BackupRefused, "still writes to the store"))
	trial.Expect(trial.replayTo(member.Target{})).To(HaveField("Revision", gardenersRevision))
}

func TestARestoredClusterIsNotCreditedWithTheBackupsOfTheOneThatItReplaced(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t))
	cluster.Await(backupIsCurrent())
	fetched := cluster.fetchLatest("undo")

	// A quick restore can fall between two of the backup container's checks of etcd.
	cluster.Expect(syscall.Kill(cluster.BackupPID(), syscall.SIGSTOP)).To(Succeed())
	report := cluster.restoreFetched("undo", fetched.Token, restoredRevision)

	cluster.Expect(report).NotTo(backupIsCurrent())
}

func TestTheStoreRefusesARestoreTaskThatItHasSeenBefore(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t))
	replacedID := cluster.Await(backupIsCurrent()).ClusterID
	cluster.restoreLatest("undo", restoredRevision)

	cluster.SetBackupRequest(member.BackupRequest{Claim: member.Claim{
		Cluster:    restoredCluster,
		Supersedes: replacedID,
		Kept:       1,
		First:      restoredRevision,
		Task:       member.RestoreTask{Key: "undo", UID: "first"},
	}})
	cluster.Await(backupIsCurrent())

	recreatedTask := member.RestoreTask{Key: "undo", UID: "created again"}
	cluster.SetBackupRequest(member.BackupRequest{Fetch: member.Fetch{ID: "again", Task: recreatedTask}})

	cluster.Await(fetchIsHopeless("use another name"))
}

func TestWritesBetweenARestoreAndItsFirstSnapshotCanBeRestored(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t))
	replacedID := cluster.Await(backupIsCurrent()).ClusterID
	cluster.restoreLatest("undo", restoredRevision)
	cluster.PutKeys(5)

	cluster.SetBackupRequest(member.BackupRequest{Claim: member.Claim{
		Cluster:    restoredCluster,
		Supersedes: replacedID,
		Kept:       1,
		First:      restoredRevision,
	}})

	thirdWrite := member.Target{Revision: restoredRevision + 3}
	replay := func() (restore.Result, error) { return cluster.replayTo(thirdWrite) }
	cluster.Eventually(replay).Should(HaveField("Revision", thirdWrite.Revision))
}

func TestChangesOfUsersDoNotShortenTheWindow(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t), func(config *member.BackupConfig) {
		config.Retention = member.Retention{Limit: 1, Deltas: time.Hour, Period: 100 * time.Millisecond}
	})
	cluster.Await(backupIsCurrent())
	cluster.PutKeys(2)

	for i := range 2 {
		addRole := &etcdserverpb.AuthRoleAddRequest{Name: fmt.Sprint("role", i)}
		cluster.Expect(cluster.Client(nil).RoleAdd(t.Context(), addRole)).Error().NotTo(HaveOccurred())
		cluster.Eventually(cluster.fulls).Should(HaveLen(2 + i))
	}

	cluster.Consistently(cluster.fulls).Should(HaveLen(3))
	cluster.Expect(cluster.replayTo(member.Target{Revision: 2})).Error().NotTo(HaveOccurred())
}

func TestAClusterOnCopiesOfTheOwnersVolumesWritesNothing(t *testing.T) {
	server := parallelLocalStore(t)
	owner := startMember(t, server, quickTakeover)
	owner.PutKeys(3)
	owner.awaitBackup()
	owner.Stop()

	// The clone waits long enough not to mistake one late heartbeat for the owner's end.
	elsewhere := configureCluster(t, defaultVersion, server, func(config *member.BackupConfig) {
		config.TakeoverSilence = 20 * time.Second
	})
	clone := elsewhere.Pod(0)
	owner.Expect(os.CopyFS(clone.Path("volume"), os.DirFS(owner.Path("volume")))).To(Succeed())

	owner.Start()
	owner.Await(backupIsCurrent())
	clone.Start()
	clone.PutKeys(6)
	clone.Await(backupInState(member.BackupRefused, "copies of the other's volumes"))

	owner.putKey("the owner's", 1)
	owner.expectRestorable()
}
