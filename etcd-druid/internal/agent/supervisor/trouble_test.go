package supervisor_test

import (
	"bytes"
	"encoding/binary"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.uber.org/zap"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/shared/testenv"
)

func TestOtherFailuresAreNotDamage(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, c *agentpods.Cluster) {
		p := c.Found(1)[0]
		p.Put(3)
		before := p.Await(serving())
		staysData := func(text string) {
			report := p.Await(problem(text))
			p.AwaitRestarts()
			g.Expect(p.Report()).To(And(data(), HaveField("Problem", report.Problem), HaveField("Token", report.Token), HaveField("ID", before.ID)))
		}

		p.KillEtcd()
		g.Eventually(p.Starts).Should(HaveLen(2))
		g.Eventually(p.Report).Should(sameMember(before))
		p.Crash()

		// A write that a power cut left unfinished, seen by a full check that a bad setting brings on.
		log := bytes.TrimRight(p.Read(segment)[:1<<20], "\x00")
		overwrite(t, p, segment, (len(log)+7)/8*8, append(binary.LittleEndian.AppendUint64(nil, 4096), "torn"...))
		c.Shared["auto-compaction-retention"] = "sometimes"
		p.Start()
		staysData("error parsing CompactionRetention")
		p.Stop()
		c.Shared["auto-compaction-retention"] = "1"

		squatter, err := net.Listen("tcp", net.JoinHostPort(p.Address, strconv.Itoa(int(p.Config.Client.Port))))
		g.Expect(err).NotTo(HaveOccurred())
		p.Start()
		staysData("address already in use")
		g.Expect(squatter.Close()).To(Succeed())
		p.Await(serving(), HaveField("Problem", ""))
		g.Expect(p.Count()).To(Equal(3))
		g.Expect(string(p.Read("log"))).To(And(ContainSubstring("repaired WAL"), Not(ContainSubstring("cannot check the data"))))
	})
}

func TestUnusableProgramSaysNothingOfTheVolume(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.Pod(0)
	p.Write("old", []byte("#!/bin/sh\necho 'etcd Version: 3.4.34'\n"))
	p.Write("other", []byte("#!/bin/sh\necho hello\n"))

	for program, text := range map[string]string{
		"absent": "cannot run etcd",
		"old":    "3.4.34 is not supported",
		"other":  "is not etcd",
	} {
		c.Etcd = p.Path(program)
		p.Start()
		p.Await(unknown(), problem(text), problem("spec.etcd.image"), HaveField("Token", ""))
		p.Stop()
	}

	g.Expect(os.ReadDir(p.Path("volume"))).To(BeEmpty())
}

func TestUnreadableVolumeIsUnknown(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.Pod(0)
	p.Write("volume/new.etcd", []byte("a file"))
	p.Start()
	p.Await(unknown(), problem("not a directory"), HaveField("Token", ""))

	// In one step, or the agent would put a ticket in the half-emptied directory.
	g.Expect(os.Rename(p.Path("volume"), p.Path("elsewhere"))).To(Succeed())
	p.Await(unknown(), problem("no such file"))
}

func TestVolumeThatUpstreamLeft(t *testing.T) {
	t.Parallel()
	g := agentpods.Patient(t)
	c := agentpods.NewCluster(t, "3.5")
	p := c.Found(1)[0]
	p.Put(3)
	p.Stop()
	g.Expect(p.Read("volume/safe_guard")).To(BeEquivalentTo("ours"))

	others := []string{"lost+found", "new.etcd.part", "restoration.temp", "temp"}
	for _, dir := range others {
		g.Expect(os.Mkdir(p.Path("volume/"+dir), 0o700)).To(Succeed())
	}

	p.Write("volume/exit_code", []byte("terminated"))
	g.Expect(os.Chmod(p.Path("volume/new.etcd"), 0o770|os.ModeSetgid)).To(Succeed())
	setClusterVersion(t, p, "3.4.0")

	c.Etcd = testenv.Program(t, "etcd-3.6")
	p.Write("volume/safe_guard", []byte("theirs"))
	p.Start()
	p.Await(unknown(), problem(`belongs to namespace "theirs"`), problem("delete its file safe_guard"))
	p.Write("volume/safe_guard", []byte("ours\r\n"))
	p.Await(data(), problem("set spec.etcd.image to etcd 3.5 first"))
	p.Stop()
	g.Expect(p.Starts()).To(HaveLen(1))

	c.Etcd = testenv.Program(t, "etcd-3.5")
	p.Start()
	p.Await(serving())
	g.Expect(p.Count()).To(Equal(3))

	for _, dir := range others {
		g.Expect(p.Path("volume/" + dir)).To(BeADirectory())
	}
}

func setClusterVersion(t *testing.T, p *agentpods.Pod, version string) {
	db, err := bolt.Open(p.Path(database), 0o600, nil)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	NewWithT(t).Expect(db.Update(func(tx *bolt.Tx) error {
		return tx.Bucket([]byte("cluster")).Put([]byte("clusterVersion"), []byte(version))
	})).To(Succeed())
	NewWithT(t).Expect(db.Close()).To(Succeed())
}

func TestServerOlderThanTheDataIsNotDamage(t *testing.T) {
	t.Parallel()
	g := agentpods.Patient(t)
	c := agentpods.NewCluster(t, "3.7")
	p := c.Found(1)[0]
	g.Eventually(func() string { return string(p.Read("log")) }).Should(ContainSubstring("cluster version is updated"))
	p.Stop()

	c.Etcd = testenv.Program(t, "etcd-3.5")
	p.Start()
	p.AwaitRestarts()
	p.Await(data(), problem("downgrade"))
}

func TestCrashAroundTheFirstWrite(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.Pod(0)
	p.Start()
	ticket := p.Await(empty()).Token
	p.Stop()

	// Before it: a log that holds nothing yet, from which a founder could never go on.
	log, err := wal.Create(zap.NewNop(), p.Path(walDir), nil)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(log.Close()).To(Succeed())
	g.Expect(os.Mkdir(filepath.Dir(p.Path(database)), 0o700)).To(Succeed())
	p.Write(database, garbage)
	p.Start()
	p.Await(empty(), HaveField("Token", ticket))
	p.Order(member.Order{Verb: member.Found, Token: ticket, InitialCluster: agentpods.InitialCluster(p)})
	id := p.Await(serving()).ID
	g.Expect(p.Path("volume/new.etcd.unstarted/member/wal")).To(BeADirectory())
	p.Put(1)
	p.Crash()

	// After it: the ticket is still there, and so is the order.
	p.Write("volume/ticket", []byte(ticket))
	p.Start()
	p.Await(serving(), HaveField("ID", id))
	g.Expect(p.Count()).To(Equal(1))
	g.Expect(p.Path("volume/ticket")).NotTo(BeAnExistingFile())
}
