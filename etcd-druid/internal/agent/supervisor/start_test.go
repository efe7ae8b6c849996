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

// appendTornRecord ends the log with a record that a loss of power left incomplete.
func appendTornRecord(t *testing.T, pod *agentpods.Pod) {
	// Records start at multiples of eight bytes, and the rest of the segment is zeros.
	const alignment = 8

	written := bytes.TrimRight(pod.Read(firstSegment)[:1<<20], "\x00")
	nextRecord := (len(written) + alignment - 1) / alignment * alignment

	// The record announces 4096 bytes, and has four.
	record := binary.LittleEndian.AppendUint64(nil, 4096)
	record = append(record, "torn"...)

	overwrite(t, pod, firstSegment, nextRecord, record)
}

func TestOtherFailuresAreNotDamage(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, cluster *agentpods.Cluster) {
		pod := cluster.Found(1)[0]
		pod.PutKeys(3)
		before := pod.Await(isServing())

		expectCrashLoopWithoutDamage := func(problem string) {
			report := pod.Await(hasProblem(problem))
			pod.AwaitRestarts()

			g.Expect(pod.Report()).To(And(
				hasData(),
				HaveField("Problem", report.Problem),
				HaveField("Token", report.Token),
				HaveField("ID", before.ID),
			))
		}

		// etcd is killed.
		pod.KillEtcd()
		g.Eventually(pod.Starts).Should(HaveLen(2))
		g.Eventually(pod.Report).Should(sameMember(before))
		pod.Crash()

		// A bad setting leads to the full check of the files, which must accept the torn record.
		appendTornRecord(t, pod)
		cluster.Shared["auto-compaction-retention"] = "sometimes"
		pod.Start()
		expectCrashLoopWithoutDamage("error parsing CompactionRetention")
		pod.Stop()
		cluster.Shared["auto-compaction-retention"] = "1"

		// Another process has the client port.
		clientAddress := net.JoinHostPort(pod.Address, strconv.Itoa(int(pod.Config.Client.Port)))
		otherListener, err := net.Listen("tcp", clientAddress)
		g.Expect(err).NotTo(HaveOccurred())
		pod.Start()
		expectCrashLoopWithoutDamage("address already in use")
		g.Expect(otherListener.Close()).To(Succeed())

		pod.Await(isServing(), hasNoProblem())
		g.Expect(pod.CountKeys()).To(Equal(3))

		log := string(pod.Read("log"))
		g.Expect(log).To(ContainSubstring("repaired WAL"))
		g.Expect(log).NotTo(ContainSubstring("cannot check the data"))
	})
}

func TestUnusableProgramSaysNothingOfTheVolume(t *testing.T) {
	g, cluster := onOneVersion(t)
	pod := cluster.Pod(0)
	pod.Write("old", []byte("#!/bin/sh\necho 'etcd Version: 3.4.34'\n"))
	pod.Write("other", []byte("#!/bin/sh\necho hello\n"))

	problemByProgram := map[string]string{
		"absent": "cannot run etcd",
		"old":    "3.4.34 is not supported",
		"other":  "is not etcd",
	}

	for program, problem := range problemByProgram {
		cluster.Etcd = pod.Path(program)
		pod.Start()
		pod.Await(isUnknown(), hasProblem(problem), hasProblem("spec.etcd.image"), HaveField("Token", ""))
		pod.Stop()
	}

	g.Expect(os.ReadDir(pod.Path("volume"))).To(BeEmpty())
}

func TestUnreadableVolumeIsUnknown(t *testing.T) {
	g, cluster := onOneVersion(t)
	pod := cluster.Pod(0)

	pod.Write(dataDir, []byte("a file"))
	pod.Start()
	pod.Await(isUnknown(), hasProblem("not a directory"), HaveField("Token", ""))

	// The volume vanishes in one rename. If its files were deleted one by one, the agent would issue a ticket.
	g.Expect(os.Rename(pod.Path("volume"), pod.Path("elsewhere"))).To(Succeed())
	pod.Await(isUnknown(), hasProblem("no such file"))
}

func TestVolumeThatUpstreamLeft(t *testing.T) {
	t.Parallel()
	g := agentpods.Patient(t)
	cluster := agentpods.NewCluster(t, "3.5")

	pod := cluster.Found(1)[0]
	pod.PutKeys(3)
	pod.Stop()
	g.Expect(pod.Read("volume/safe_guard")).To(BeEquivalentTo("ours"))

	// Give the volume the files, the permissions and the version that upstream's containers leave.
	otherDirs := []string{"lost+found", "new.etcd.part", "restoration.temp", "temp"}
	for _, dir := range otherDirs {
		g.Expect(os.Mkdir(pod.Path("volume/"+dir), 0o700)).To(Succeed())
	}

	pod.Write("volume/exit_code", []byte("terminated"))
	g.Expect(os.Chmod(pod.Path(dataDir), 0o770|os.ModeSetgid)).To(Succeed())
	setClusterVersion(t, pod, "3.4.0")

	// etcd does not start on another namespace's volume.
	cluster.Etcd = testenv.Program(t, "etcd-3.6")
	pod.Write("volume/safe_guard", []byte("theirs"))
	pod.Start()
	pod.Await(isUnknown(), hasProblem(`belongs to namespace "theirs"`), hasProblem("delete its file safe_guard"))

	// It does not skip a version either.
	pod.Write("volume/safe_guard", []byte("ours\r\n"))
	pod.Await(hasData(), hasProblem("set spec.etcd.image to etcd 3.5 first"))
	pod.Stop()
	g.Expect(pod.Starts()).To(HaveLen(1))

	cluster.Etcd = testenv.Program(t, "etcd-3.5")
	pod.Start()
	pod.Await(isServing())
	g.Expect(pod.CountKeys()).To(Equal(3))

	for _, dir := range otherDirs {
		g.Expect(pod.Path("volume/" + dir)).To(BeADirectory())
	}
}

func setClusterVersion(t *testing.T, pod *agentpods.Pod, version string) {
	g := NewWithT(t)

	db, err := bolt.Open(pod.Path(databaseFile), 0o600, nil)
	g.Expect(err).NotTo(HaveOccurred())

	err = db.Update(func(tx *bolt.Tx) error {
		return tx.Bucket([]byte("cluster")).Put([]byte("clusterVersion"), []byte(version))
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(db.Close()).To(Succeed())
}

func TestServerOlderThanTheDataIsNotDamage(t *testing.T) {
	t.Parallel()
	g := agentpods.Patient(t)
	cluster := agentpods.NewCluster(t, "3.7")

	pod := cluster.Found(1)[0]
	readLog := func() string { return string(pod.Read("log")) }
	g.Eventually(readLog).Should(ContainSubstring("cluster version is updated"))
	pod.Stop()

	cluster.Etcd = testenv.Program(t, "etcd-3.5")
	pod.Start()
	pod.AwaitRestarts()

	pod.Await(hasData(), hasProblem("downgrade"))
}

func TestCrashAroundTheFirstWrite(t *testing.T) {
	g, cluster := onOneVersion(t)
	pod := cluster.Pod(0)
	pod.Start()
	ticket := pod.Await(isEmpty()).Token
	pod.Stop()

	// A crash before the first write leaves a blank log, from which a founding member could never start.
	log, err := wal.Create(zap.NewNop(), pod.Path(walDir), nil)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(log.Close()).To(Succeed())
	g.Expect(os.Mkdir(filepath.Dir(pod.Path(databaseFile)), 0o700)).To(Succeed())
	pod.Write(databaseFile, garbage)

	pod.Start()
	pod.Await(isEmpty(), HaveField("Token", ticket))
	pod.Order(member.Order{Verb: member.Found, Token: ticket, InitialCluster: agentpods.InitialCluster(pod)})
	id := pod.Await(isServing()).ID
	g.Expect(pod.Path("volume/new.etcd.unstarted/member/wal")).To(BeADirectory())

	// A crash just after the first write leaves both the ticket and the order in place.
	pod.PutKeys(1)
	pod.Crash()
	pod.Write("volume/ticket", []byte(ticket))

	pod.Start()
	pod.Await(isServing(), HaveField("ID", id))
	g.Expect(pod.CountKeys()).To(Equal(1))
	g.Expect(pod.Path("volume/ticket")).NotTo(BeAnExistingFile())
}
