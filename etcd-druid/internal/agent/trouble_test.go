package agent_test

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
	"github.com/quartet-operators/quartet/shared/testenv"
)

func TestOtherFailuresAreNotDamage(t *testing.T) {
	onEveryVersion(t, func(_ *testing.T, g *WithT, c *cluster) {
		p := c.found(1)[0]
		p.put(3)
		before := p.await(serving())
		staysData := func(text string) {
			report := p.await(problem(text))
			p.awaitRestarts()
			g.Expect(p.report()).To(And(data(), HaveField("Problem", report.Problem), HaveField("Token", report.Token), HaveField("ID", before.ID)))
		}

		p.killEtcd()
		g.Eventually(p.starts).Should(HaveLen(2))
		g.Eventually(p.report).Should(Equal(before))
		p.crash()

		// A write that a power cut left unfinished, seen by a full check that a bad setting brings on.
		log := bytes.TrimRight(p.read(segment)[:1<<20], "\x00")
		p.overwrite(segment, (len(log)+7)/8*8, append(binary.LittleEndian.AppendUint64(nil, 4096), "torn"...))
		c.shared["auto-compaction-retention"] = "sometimes"
		p.start()
		staysData("error parsing CompactionRetention")
		p.stop()
		c.shared["auto-compaction-retention"] = "1"

		squatter, err := net.Listen("tcp", net.JoinHostPort(p.address, strconv.Itoa(int(p.config.Client.Port))))
		g.Expect(err).NotTo(HaveOccurred())
		p.start()
		staysData("address already in use")
		g.Expect(squatter.Close()).To(Succeed())
		p.await(serving(), HaveField("Problem", ""))
		g.Expect(p.count()).To(Equal(3))
		g.Expect(string(p.read("log"))).To(And(ContainSubstring("repaired WAL"), Not(ContainSubstring("cannot check the data"))))
	})
}

func TestUnusableProgramSaysNothingOfTheVolume(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.pod(0)
	p.write("old", []byte("#!/bin/sh\necho 'etcd Version: 3.4.34'\n"))
	p.write("other", []byte("#!/bin/sh\necho hello\n"))
	for program, text := range map[string]string{"absent": "cannot run etcd", "old": "3.4.34 is not supported", "other": "is not etcd"} {
		c.etcd = p.path(program)
		p.start()
		p.await(unknown(), problem(text), problem("spec.etcd.image"), HaveField("Token", ""))
		p.stop()
	}
	g.Expect(os.ReadDir(p.path("volume"))).To(BeEmpty())
}

func TestUnreadableVolumeIsUnknown(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.pod(0)
	p.write("volume/new.etcd", []byte("a file"))
	p.start()
	p.await(unknown(), problem("not a directory"), HaveField("Token", ""))

	g.Expect(os.RemoveAll(p.path("volume"))).To(Succeed())
	p.await(unknown(), problem("no such file"))
}

func TestVolumeThatUpstreamLeft(t *testing.T) {
	t.Parallel()
	g, c := expect(t), newCluster(t, "3.5")
	p := c.found(1)[0]
	p.put(3)
	p.stop()
	g.Expect(p.read("volume/safe_guard")).To(BeEquivalentTo("ours"))
	others := []string{"lost+found", "new.etcd.part", "restoration.temp", "temp"}
	for _, dir := range others {
		g.Expect(os.Mkdir(p.path("volume/"+dir), 0o700)).To(Succeed())
	}
	p.write("volume/exit_code", []byte("terminated"))
	g.Expect(os.Chmod(p.path("volume/new.etcd"), 0o770|os.ModeSetgid)).To(Succeed())
	setClusterVersion(p, "3.4.0")

	c.etcd = testenv.Program(t, "etcd-3.6")
	p.write("volume/safe_guard", []byte("theirs"))
	p.start()
	p.await(unknown(), problem(`belongs to namespace "theirs"`), problem("delete its file safe_guard"))
	p.write("volume/safe_guard", []byte("ours\r\n"))
	p.await(data(), problem("set spec.etcd.image to etcd 3.5 first"))
	p.stop()
	g.Expect(p.starts()).To(HaveLen(1))

	c.etcd = testenv.Program(t, "etcd-3.5")
	p.start()
	p.await(serving())
	g.Expect(p.count()).To(Equal(3))
	for _, dir := range others {
		g.Expect(p.path("volume/" + dir)).To(BeADirectory())
	}
}

func setClusterVersion(p *pod, version string) {
	db, err := bolt.Open(p.path(database), 0o600, nil)
	p.g.Expect(err).NotTo(HaveOccurred())
	p.g.Expect(db.Update(func(tx *bolt.Tx) error {
		return tx.Bucket([]byte("cluster")).Put([]byte("clusterVersion"), []byte(version))
	})).To(Succeed())
	p.g.Expect(db.Close()).To(Succeed())
}

func TestServerOlderThanTheDataIsNotDamage(t *testing.T) {
	t.Parallel()
	g, c := expect(t), newCluster(t, "3.7")
	p := c.found(1)[0]
	g.Eventually(func() string { return string(p.read("log")) }).Should(ContainSubstring("cluster version is updated"))
	p.stop()

	c.etcd = testenv.Program(t, "etcd-3.5")
	p.start()
	p.awaitRestarts()
	p.await(data(), problem("downgrade"))
}

func TestCrashAroundTheFirstWrite(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.pod(0)
	p.start()
	ticket := p.await(empty()).Token
	p.stop()

	// Before it: a log that holds nothing yet, from which a founder could never go on.
	log, err := wal.Create(zap.NewNop(), p.path(walDir), nil)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(log.Close()).To(Succeed())
	g.Expect(os.Mkdir(filepath.Dir(p.path(database)), 0o700)).To(Succeed())
	p.write(database, garbage)
	p.start()
	p.await(empty(), HaveField("Token", ticket))
	p.order(member.Order{Verb: member.Found, Token: ticket, InitialCluster: initialCluster(p)})
	id := p.await(serving()).ID
	g.Expect(p.path("volume/new.etcd.unstarted/member/wal")).To(BeADirectory())
	p.put(1)
	p.crash()

	// After it: the ticket is still there, and so is the order.
	p.write("volume/ticket", []byte(ticket))
	p.start()
	p.await(serving(), HaveField("ID", id))
	g.Expect(p.count()).To(Equal(1))
	g.Expect(p.path("volume/ticket")).NotTo(BeAnExistingFile())
}
