package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/stocketcd"
)

func databaseIn(dataDir string) string {
	return filepath.Join(dataDir, "member", "snap", "db")
}

func TestPlainEtcdStartsOnARestore(t *testing.T) {
	g := NewWithT(t)
	ctx := t.Context()

	backups := backupdata.NewStore(t, t.TempDir())
	source := stocketcd.NewEtcd(t, "3.5").StartNewCluster(t.TempDir())
	source.TakeFull(ctx, backups, 1, format.Gzip)

	for _, key := range []string{"kept", "undone"} {
		stocketcd.Call(ctx, t, source.Put, &etcdserverpb.PutRequest{Key: []byte(key)})
	}

	backups.WriteDelta(source.Events(ctx, 2, 3), format.Gzip)

	for _, version := range []string{"3.5", "3.6"} {
		dataDir := filepath.Join(t.TempDir(), "new", "data")

		output, err := execute(t, restoreCommand(),
			"--store", "file://"+backups.Dir+"/",
			"--data-dir", dataDir+"/",
			"--to-revision", "2")

		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(output).To(ContainSubstring("Restoring 100%"))
		g.Expect(output).To(ContainSubstring("Restored revision 2"))
		g.Expect(output).To(ContainSubstring("start at revision 1000000003"))
		g.Expect(namesIn(filepath.Dir(dataDir))).To(ConsistOf("data"))

		restored := stocketcd.NewEtcd(t, version).Start(dataDir)
		wantState := stocketcd.State{Revision: 1_000_000_003, KVs: source.State(ctx, 2).KVs}
		g.Expect(restored.State(ctx, 0)).To(Equal(wantState))

		list := stocketcd.Call(ctx, t, restored.MemberList, &etcdserverpb.MemberListRequest{})
		g.Expect(list.Members).To(ConsistOf(And(
			HaveField("Name", "default"),
			HaveField("PeerURLs", ConsistOf("http://localhost:2380")),
		)))
	}
}

func TestRestoreTakesItsFlags(t *testing.T) {
	g := NewWithT(t)
	backups, _ := storeWithOneChain(t, t.TempDir())

	revisionByFlags := map[string]int64{
		"--bump-revision 0":                               30,
		"--bump-revision 0 --to-revision 00000017":        17,
		"--bump-revision 1,000 --to-revision 17":          1030,
		"--bump-revision 0 --to-time 2020-01-01T00:19:30": 20,
	}

	for flags, wantRevision := range revisionByFlags {
		// The root of a new file system counts as empty.
		dataDir := t.TempDir()
		g.Expect(os.Mkdir(filepath.Join(dataDir, "lost+found"), 0o700)).To(Succeed())

		args := []string{
			"--store", backups.Dir,
			"--data-dir", dataDir,
			"--name", "main-0",
			"--initial-advertise-peer-urls", "https://b:2380/, https://a:2380",
		}
		args = append(args, strings.Fields(flags)...)

		g.Expect(execute(t, restoreCommand(), args...)).To(ContainSubstring("Restored"))

		g.Expect(restore.Revision(databaseIn(dataDir))).To(Equal(wantRevision), flags)
		g.Expect(namesIn(dataDir)).To(ConsistOf("lost+found", "member"))

		members := backupdata.ReadBucket(t, databaseIn(dataDir), "members")
		g.Expect(members).To(ConsistOf(HaveSuffix(`"name":"main-0","peerURLs":["https://a:2380","https://b:2380"]}`)))
	}
}

func TestARefusedRestoreChangesNothing(t *testing.T) {
	g := NewWithT(t)

	bucketDir := t.TempDir()
	emptyDir := t.TempDir()
	occupiedDir := t.TempDir()
	backups, _ := storeWithOneChain(t, filepath.Join(bucketDir, "shoot", "main"))
	snapshotFile := backups.Path("v2/Full-00000000-00000010-1577837340.gz")
	g.Expect(os.Mkdir(filepath.Join(occupiedDir, "member"), 0o700)).To(Succeed())

	// The flags of each case come after these, and so override them.
	validFlags := []string{"--store", backups.Dir, "--data-dir", filepath.Join(emptyDir, "data")}

	tests := []struct {
		flags     []string
		wantError string
	}{
		{flags: []string{"--store", ""}, wantError: "--store is missing"},
		{flags: []string{"--store", emptyDir}, wantError: "holds no snapshots; check the URL"},
		{flags: []string{"--store", filepath.Join(emptyDir, "mistyped")}, wantError: "does not exist"},
		{flags: []string{"--store", backups.Path("v2")}, wantError: "/v2"},
		{flags: []string{"--store", bucketDir}, wantError: "add /shoot/main to the URL"},
		{flags: []string{"--data-dir", ""}, wantError: "--data-dir is missing"},
		{flags: []string{"--data-dir", occupiedDir}, wantError: "is not empty (it holds member)"},
		{flags: []string{"--data-dir", snapshotFile}, wantError: "cannot be a data directory"},
		{flags: []string{"--to-revision", "31"}, wantError: "the last revision that can be restored is 30"},
		{flags: []string{"--to-revision", "0"}, wantError: "--to-revision must be at least 1"},
		{flags: []string{"--to-revision", "latest"}, wantError: "give a whole number"},
		{flags: []string{"--to-time", ""}, wantError: `--to-time: "" is not a time`},
		{flags: []string{"--to-time", "2999-01-01"}, wantError: "in the future"},
		{flags: []string{"--to-time", "2020-01-01", "--to-revision", "12"}, wantError: "not both"},
		{flags: []string{"--bump-revision", "-1"}, wantError: "--bump-revision must be from 0"},
		{flags: []string{"--bump-revision", "4611686018427387900"}, wantError: "--bump-revision is too large"},
		{flags: []string{"--initial-advertise-peer-urls", "localhost"}, wantError: "--initial-advertise-peer-urls"},
	}

	for _, test := range tests {
		_, err := execute(t, restoreCommand(), slices.Concat(validFlags, test.flags)...)

		g.Expect(err).To(MatchError(ContainSubstring(test.wantError)))
		g.Expect(namesIn(emptyDir)).To(BeEmpty())
		g.Expect(namesIn(occupiedDir)).To(ConsistOf("member"))
	}
}

func TestARestoreThatIsStoppedCanBeRunAgain(t *testing.T) {
	program := filepath.Join(t.TempDir(), "etcd-agent")
	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, ".").CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s", output)

	backups, _ := storeWithOneChain(t, t.TempDir())

	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		// The data directory is either one that does not exist, or one that is empty.
		for _, dirName := range []string{"absent", "."} {
			stopAndRepeatRestore(t, program, backups.Dir, dirName, signal)
		}
	}
}

func stopAndRepeatRestore(t *testing.T, program, storeDir, dirName string, signal syscall.Signal) {
	g := agentpods.Patient(t)
	parentDir := t.TempDir()
	dataDir := filepath.Join(parentDir, dirName)
	flags := []string{"--store", storeDir, "--data-dir", dataDir}

	// While one restore is in progress, a second is refused.
	blocked, stderr := startBlockedRestore(t, program, flags)
	g.Eventually(filepath.Glob).WithArguments(filepath.Join(parentDir, ".*", "db.tmp")).ShouldNot(BeEmpty())

	_, err := execute(t, restoreCommand(), flags...)
	g.Expect(err).To(MatchError(ContainSubstring("another restore is writing")))

	// Reading its output lets the program continue, so that it can handle the signal.
	g.Expect(blocked.Process.Signal(signal)).To(Succeed())
	messages, err := io.ReadAll(stderr)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(stderr.Close()).To(Succeed())

	// An interrupt may come too late to stop the restore. The data directory is then complete.
	if err := blocked.Wait(); err != nil {
		g.Expect(filepath.Join(dataDir, "member")).NotTo(BeAnExistingFile())
		g.Expect(filepath.Join(parentDir, "absent")).NotTo(BeAnExistingFile())

		if signal == syscall.SIGINT {
			g.Expect(string(messages)).To(HaveSuffix("interrupted; nothing was changed\n"))
			g.Expect(namesIn(parentDir)).To(BeEmpty())
		}

		g.Expect(execute(t, restoreCommand(), flags...)).To(ContainSubstring("Restored"))
	}

	g.Expect(restore.Revision(databaseIn(dataDir))).To(BeEquivalentTo(1_000_000_030))
	g.Expect(namesIn(parentDir)).To(HaveLen(1))
}

// startBlockedRestore starts a restore whose standard error is a full pipe, so it blocks at its first line of progress.
// It returns the process and the other end of that pipe.
func startBlockedRestore(t *testing.T, program string, flags []string) (*exec.Cmd, *os.File) {
	g := NewWithT(t)

	reader, writer, err := os.Pipe()
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(writer.SetWriteDeadline(time.Now().Add(200 * time.Millisecond))).To(Succeed())
	_, err = writer.Write(make([]byte, 4<<20))
	g.Expect(err).To(MatchError(os.ErrDeadlineExceeded))

	args := append([]string{"restore"}, flags...)
	process := exec.CommandContext(t.Context(), program, args...)
	process.Stderr = writer
	g.Expect(process.Start()).To(Succeed())
	g.Expect(writer.Close()).To(Succeed())

	return process, reader
}
