package supervisor_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/supervisor"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
)

// saveDataDir copies the data directory of a stopped pod, and returns a function that brings the copy back.
func saveDataDir(t *testing.T, pod *agentpods.Pod) func() {
	t.Helper()
	g := NewWithT(t)
	original := pod.Path(dataDir)
	saved := filepath.Join(t.TempDir(), "saved")

	// Nearly all of a segment is zeros that etcd has preallocated, which would take long to copy.
	g.Expect(os.Truncate(pod.Path(firstSegment), 1<<20)).To(Succeed())
	g.Expect(os.RemoveAll(pod.Path(walDir + "/0.tmp"))).To(Succeed())
	g.Expect(os.CopyFS(saved, os.DirFS(original))).To(Succeed())

	return func() {
		g.Expect(os.RemoveAll(original)).To(Succeed())
		g.Expect(os.CopyFS(original, os.DirFS(saved))).To(Succeed())
	}
}

func TestCorruptFilesAreDamage(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, cluster *agentpods.Cluster) {
		// etcd then takes Raft snapshots early, after which the first database is older than the start of the log.
		cluster.Shared["snapshot-count"] = 10
		pod := cluster.Found(1)[0]
		id := pod.Await(isServing()).ID
		pod.Stop()
		staleDatabase := pod.Read(databaseFile)

		pod.Start()
		pod.PutKeys(40)
		pod.Stop()
		restoreDataDir := saveDataDir(t, pod)

		pageSize := os.Getpagesize()
		firstValue := offsetOfFirstValue(pod)

		tests := []struct {
			name    string
			corrupt func()
			problem string
			// losesID is true if no file is left that says whose data it was.
			losesID bool
		}{
			{
				name:    "garbage database",
				corrupt: func() { pod.Write(databaseFile, garbage) },
				problem: "the database is corrupt",
			},
			{
				name:    "truncated database",
				corrupt: func() { pod.Write(databaseFile, pod.Read(databaseFile)[:5*pageSize]) },
				problem: "the database is corrupt",
			},
			{
				name:    "stub of a database",
				corrupt: func() { pod.Write(databaseFile, pod.Read(databaseFile)[:100]) },
				problem: "the database is corrupt",
			},
			{
				name:    "zeroed pages",
				corrupt: func() { overwrite(t, pod, databaseFile, 2*pageSize, make([]byte, 100*pageSize)) },
				problem: "the database is corrupt",
			},
			{
				name:    "empty database",
				corrupt: func() { pod.Write(databaseFile, nil) },
				problem: "the database is gone",
			},
			{
				name:    "stale database",
				corrupt: func() { pod.Write(databaseFile, staleDatabase) },
				problem: "failed to recover v3 backend",
			},
			{
				name:    "garbage in the log",
				corrupt: func() { overwrite(t, pod, firstSegment, firstValue, garbage[:64]) },
				problem: "the write-ahead log is corrupt",
			},
			{
				name:    "garbage for a log",
				corrupt: func() { pod.Write(firstSegment, garbage) },
				losesID: true,
			},
			{
				name:    "no log",
				corrupt: func() { g.Expect(os.RemoveAll(pod.Path(walDir))).To(Succeed()) },
				problem: "the write-ahead log is gone",
				losesID: true,
			},
		}

		for _, test := range tests {
			t.Log(test.name)
			restoreDataDir()
			test.corrupt()

			pod.Start()
			report := pod.Await(isDamaged(), isStopped())

			g.Expect(report.Problem).NotTo(BeEmpty())
			g.Expect(report.Problem).To(ContainSubstring(test.problem))

			if !test.losesID {
				g.Expect(report.ID).To(Equal(id))
			}

			pod.Stop()
		}
	})
}

func TestDamageEndsWhenTheFilesAreRepaired(t *testing.T) {
	g, cluster := onOneVersion(t)
	pod := cluster.Found(1)[0]
	pod.PutKeys(3)
	pod.Stop()
	intactDatabase := pod.Read(databaseFile)

	pod.Write(databaseFile, garbage)
	pod.Start()
	damaged := pod.Await(isDamaged())
	starts := pod.Starts()

	g.Consistently(pod.Report).Should(Equal(damaged))
	g.Expect(pod.Starts()).To(Equal(starts))

	pod.Write(databaseFile, intactDatabase)
	repaired := pod.Await(isServing(), hasData(), hasNoProblem())

	g.Expect(repaired.Token).NotTo(Equal(damaged.Token))
	g.Expect(pod.CountKeys()).To(Equal(3))
}

func TestLogThatLostEntriesIsDamage(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, cluster *agentpods.Cluster) {
		// The leader must not change. A new one would not know how long the log had been, and would simply refill it.
		cluster.Shared["election-timeout"] = 4000
		pods := cluster.Found(3)
		isFollower := func(pod *agentpods.Pod) bool { return !pod.Await(isServing()).Leader }
		follower := pods[slices.IndexFunc(pods, isFollower)]

		follower.Stop()
		restoreDataDir := saveDataDir(t, follower)
		follower.Start()
		follower.PutKeys(5)
		follower.Stop()

		restoreDataDir()
		follower.Start()
		report := follower.Await(isDamaged(), hasProblem("is out of range"))

		follower.Order(member.Order{Verb: member.Discard, Token: report.Token})
		follower.Await(isEmpty(), hasNoProblem())
		g.Expect(follower.Path("volume/new.etcd.discarded/member/wal")).To(BeADirectory())
	})
}

func TestEtcdKeepsServingAfterItsFilesAreDeleted(t *testing.T) {
	g, cluster := onOneVersion(t)
	pod := cluster.Found(1)[0]
	pod.PutKeys(3)
	before := pod.Await(isServing())

	g.Expect(os.RemoveAll(pod.Path(dataDir))).To(Succeed())
	after := pod.Await(isDamaged(), isServing(), HaveField("ID", before.ID))

	g.Expect(after.Token).NotTo(Equal(before.Token))
	g.Eventually(pod.Status).WithArguments(supervisor.ReadyPath).Should(Equal(http.StatusOK))
	g.Expect(pod.CountKeys()).To(Equal(3))

	pod.KillEtcd()
	pod.Await(isEmpty(), isStopped())
	g.Consistently(pod.Starts).Should(HaveLen(1))
}
