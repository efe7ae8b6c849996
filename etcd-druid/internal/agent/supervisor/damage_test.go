package supervisor_test

import (
	"bytes"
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

const (
	database = "volume/new.etcd/member/snap/db"
	walDir   = "volume/new.etcd/member/wal"
	segment  = walDir + "/0000000000000000-0000000000000000.wal"
)

var garbage = bytes.Repeat([]byte("garbage!"), 1<<13)

func overwrite(t *testing.T, p *agentpods.Pod, name string, offset int, content []byte) {
	t.Helper()
	file, err := os.OpenFile(p.Path(name), os.O_WRONLY, 0)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	defer file.Close()

	NewWithT(t).Expect(file.WriteAt(content, int64(offset))).To(Equal(len(content)))
}

// keep copies the data directory of a stopped pod, and returns a way to bring the copy back.
func keep(t *testing.T, p *agentpods.Pod) (restore func()) {
	t.Helper()
	dataDir := p.Path("volume/new.etcd")
	kept := filepath.Join(t.TempDir(), "kept")

	// Nearly all of a segment is zeros that etcd set aside, and would take long to copy.
	NewWithT(t).Expect(os.Truncate(p.Path(segment), 1<<20)).To(Succeed())
	NewWithT(t).Expect(os.RemoveAll(p.Path(walDir + "/0.tmp"))).To(Succeed())
	NewWithT(t).Expect(os.CopyFS(kept, os.DirFS(dataDir))).To(Succeed())

	return func() {
		NewWithT(t).Expect(os.RemoveAll(dataDir)).To(Succeed())
		NewWithT(t).Expect(os.CopyFS(dataDir, os.DirFS(kept))).To(Succeed())
	}
}

func TestCorruptFilesAreDamage(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, c *agentpods.Cluster) {
		c.Shared["snapshot-count"] = 10
		p := c.Found(1)[0]
		id := p.Await(serving()).ID
		p.Stop()
		staleDatabase := p.Read(database)
		p.Start()
		p.Put(40)
		p.Stop()
		restore := keep(t, p)
		page := os.Getpagesize()
		firstValue := bytes.Index(p.Read(segment), []byte(agentpods.Marker))

		for _, c := range []struct {
			name    string
			corrupt func()
			problem string
			// anonymous is true if nothing is left to say whose data it was.
			anonymous bool
		}{
			{
				name:    "garbage database",
				corrupt: func() { p.Write(database, garbage) },
				problem: "the database is corrupt",
			},
			{
				name:    "truncated database",
				corrupt: func() { p.Write(database, p.Read(database)[:5*page]) },
				problem: "the database is corrupt",
			},
			{
				name:    "stub of a database",
				corrupt: func() { p.Write(database, p.Read(database)[:100]) },
				problem: "the database is corrupt",
			},
			{
				name:    "zeroed pages",
				corrupt: func() { overwrite(t, p, database, 2*page, make([]byte, 100*page)) },
				problem: "the database is corrupt",
			},
			{name: "empty database", corrupt: func() { p.Write(database, nil) }, problem: "the database is gone"},
			{
				name:    "stale database",
				corrupt: func() { p.Write(database, staleDatabase) },
				problem: "failed to recover v3 backend",
			},
			{
				name:    "garbage in the log",
				corrupt: func() { overwrite(t, p, segment, firstValue, garbage[:64]) },
				problem: "the write-ahead log is corrupt",
			},
			{name: "garbage for a log", corrupt: func() { p.Write(segment, garbage) }, anonymous: true},
			{
				name:      "no log",
				corrupt:   func() { g.Expect(os.RemoveAll(p.Path(walDir))).To(Succeed()) },
				problem:   "the write-ahead log is gone",
				anonymous: true,
			},
		} {
			t.Log(c.name)
			restore()
			c.corrupt()
			p.Start()
			report := p.Await(damaged(), stopped())
			g.Expect(report.Problem).To(And(Not(BeEmpty()), ContainSubstring(c.problem)))

			if !c.anonymous {
				g.Expect(report.ID).To(Equal(id))
			}

			p.Stop()
		}
	})
}

func TestDamageLapsesWhenTheFilesAreMended(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.Found(1)[0]
	p.Put(3)
	p.Stop()
	sound := p.Read(database)
	p.Write(database, garbage)
	p.Start()
	report := p.Await(damaged())
	starts := p.Starts()
	g.Consistently(p.Report).Should(Equal(report))
	g.Expect(p.Starts()).To(Equal(starts))

	p.Write(database, sound)
	g.Expect(p.Await(serving(), data(), HaveField("Problem", "")).Token).NotTo(Equal(report.Token))
	g.Expect(p.Count()).To(Equal(3))
}

func TestLogThatLostEntriesIsDamage(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, c *agentpods.Cluster) {
		// A new leader would not know how long the log had been, and would simply refill it.
		c.Shared["election-timeout"] = 4000
		pods := c.Found(3)
		p := pods[slices.IndexFunc(pods, func(p *agentpods.Pod) bool { return !p.Await(serving()).Leader })]
		p.Stop()
		restore := keep(t, p)
		p.Start()
		p.Put(5)
		p.Stop()

		restore()
		p.Start()
		report := p.Await(damaged(), problem("is out of range"))
		p.Order(member.Order{Verb: member.Discard, Token: report.Token})
		p.Await(empty(), HaveField("Problem", ""))
		g.Expect(p.Path("volume/new.etcd.discarded/member/wal")).To(BeADirectory())
	})
}

func TestEtcdOutlivesItsFiles(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.Found(1)[0]
	p.Put(3)
	before := p.Await(serving())

	g.Expect(os.RemoveAll(p.Path("volume/new.etcd"))).To(Succeed())
	g.Expect(p.Await(damaged(), serving(), HaveField("ID", before.ID)).Token).NotTo(Equal(before.Token))
	g.Eventually(p.Status).WithArguments(supervisor.ReadyPath).Should(Equal(http.StatusOK))
	g.Expect(p.Count()).To(Equal(3))

	p.KillEtcd()
	p.Await(empty(), stopped())
	g.Consistently(p.Starts).Should(HaveLen(1))
}
