package agent_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	database = "volume/new.etcd/member/snap/db"
	walDir   = "volume/new.etcd/member/wal"
	segment  = walDir + "/0000000000000000-0000000000000000.wal"
)

var garbage = bytes.Repeat([]byte("garbage!"), 1<<13)

func (p *pod) overwrite(name string, offset int, content []byte) {
	p.t.Helper()
	file, err := os.OpenFile(p.path(name), os.O_WRONLY, 0)
	p.g.Expect(err).NotTo(HaveOccurred())
	defer file.Close()
	p.g.Expect(file.WriteAt(content, int64(offset))).To(Equal(len(content)))
}

// keep copies the data directory of a stopped pod, and returns a way to bring the copy back.
func (p *pod) keep() (restore func()) {
	p.t.Helper()
	dataDir, kept := p.path("volume/new.etcd"), filepath.Join(p.t.TempDir(), "kept")
	// Nearly all of a segment is zeros that etcd set aside, and would take long to copy.
	p.g.Expect(os.Truncate(p.path(segment), 1<<20)).To(Succeed())
	p.g.Expect(os.RemoveAll(p.path(walDir + "/0.tmp"))).To(Succeed())
	p.g.Expect(os.CopyFS(kept, os.DirFS(dataDir))).To(Succeed())
	return func() {
		p.g.Expect(os.RemoveAll(dataDir)).To(Succeed())
		p.g.Expect(os.CopyFS(dataDir, os.DirFS(kept))).To(Succeed())
	}
}

func TestCorruptFilesAreDamage(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, c *cluster) {
		c.shared["snapshot-count"] = 10
		p := c.found(1)[0]
		id := p.await(serving()).ID
		p.stop()
		staleDatabase := p.read(database)
		p.start()
		p.put(40)
		p.stop()
		restore := p.keep()
		page, firstValue := os.Getpagesize(), bytes.Index(p.read(segment), []byte(marker))

		for _, c := range []struct {
			name    string
			corrupt func()
			problem string
			// anonymous is true if nothing is left to say whose data it was.
			anonymous bool
		}{
			{name: "garbage database", corrupt: func() { p.write(database, garbage) }, problem: "the database is corrupt"},
			{name: "truncated database", corrupt: func() { p.write(database, p.read(database)[:5*page]) }, problem: "the database is corrupt"},
			{name: "stub of a database", corrupt: func() { p.write(database, p.read(database)[:100]) }, problem: "the database is corrupt"},
			{name: "zeroed pages", corrupt: func() { p.overwrite(database, 2*page, make([]byte, 100*page)) }, problem: "the database is corrupt"},
			{name: "empty database", corrupt: func() { p.write(database, nil) }, problem: "the database is gone"},
			{name: "stale database", corrupt: func() { p.write(database, staleDatabase) }, problem: "failed to recover v3 backend"},
			{name: "garbage in the log", corrupt: func() { p.overwrite(segment, firstValue, garbage[:64]) }, problem: "the write-ahead log is corrupt"},
			{name: "garbage for a log", corrupt: func() { p.write(segment, garbage) }, anonymous: true},
			{name: "no log", corrupt: func() { g.Expect(os.RemoveAll(p.path(walDir))).To(Succeed()) }, problem: "the write-ahead log is gone", anonymous: true},
		} {
			t.Log(c.name)
			restore()
			c.corrupt()
			p.start()
			report := p.await(damaged(), stopped())
			g.Expect(report.Problem).To(And(Not(BeEmpty()), ContainSubstring(c.problem)))
			if !c.anonymous {
				g.Expect(report.ID).To(Equal(id))
			}
			p.stop()
		}
	})
}

func TestDamageLapsesWhenTheFilesAreMended(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.found(1)[0]
	p.put(3)
	p.stop()
	sound := p.read(database)
	p.write(database, garbage)
	p.start()
	report := p.await(damaged())
	starts := p.starts()
	g.Consistently(p.report).Should(Equal(report))
	g.Expect(p.starts()).To(Equal(starts))

	p.write(database, sound)
	g.Expect(p.await(serving(), data(), HaveField("Problem", "")).Token).NotTo(Equal(report.Token))
	g.Expect(p.count()).To(Equal(3))
}

func TestLogThatLostEntriesIsDamage(t *testing.T) {
	onEveryVersion(t, func(_ *testing.T, g *WithT, c *cluster) {
		// A new leader would not know how long the log had been, and would simply refill it.
		c.shared["election-timeout"] = 4000
		pods := c.found(3)
		p := pods[slices.IndexFunc(pods, func(p *pod) bool { return !p.await(serving()).Leader })]
		p.stop()
		restore := p.keep()
		p.start()
		p.put(5)
		p.stop()

		restore()
		p.start()
		report := p.await(damaged(), problem("is out of range"))
		p.order(member.Order{Verb: member.Discard, Token: report.Token})
		p.await(empty(), HaveField("Problem", ""))
		g.Expect(p.path("volume/new.etcd.discarded/member/wal")).To(BeADirectory())
	})
}

func TestEtcdOutlivesItsFiles(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.found(1)[0]
	p.put(3)
	before := p.await(serving())

	g.Expect(os.RemoveAll(p.path("volume/new.etcd"))).To(Succeed())
	g.Expect(p.await(damaged(), serving(), HaveField("ID", before.ID)).Token).NotTo(Equal(before.Token))
	g.Eventually(p.status).WithArguments(agent.ReadyPath).Should(Equal(http.StatusOK))
	g.Expect(p.count()).To(Equal(3))

	p.killEtcd()
	p.await(empty(), stopped())
	g.Consistently(p.starts).Should(HaveLen(1))
}
