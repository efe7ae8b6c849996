package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/stocketcd"
)

// byHand runs a command, and returns all that it printed.
func byHand(t *testing.T, command *cobra.Command, args ...string) (string, error) {
	var output strings.Builder
	command.SilenceUsage = true
	command.SetOut(&output)
	command.SetErr(&output)
	command.SetArgs(args)
	err := command.ExecuteContext(t.Context())

	return output.String(), err
}

// oneChain has a full snapshot at revision 10, and a delta up to 30.
func oneChain(t *testing.T, dir string) (backupdata.Store, *backupdata.History) {
	NewWithT(t).Expect(os.MkdirAll(dir, 0o755)).To(Succeed())
	s := backupdata.NewStore(t, dir)
	h := backupdata.NewHistory().Until(50)
	s.Full(h, 10, 10, format.Gzip)
	s.Delta(h.Between(11, 30), format.Gzip)

	return s, h
}

func headOf(dataDir string) (int64, error) {
	return restore.Revision(filepath.Join(dataDir, "member", "snap", "db"))
}

func entriesOf(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}

	return names, err
}

func TestPlainEtcdStartsOnARestore(t *testing.T) {
	g := NewWithT(t)
	ctx := t.Context()
	s := backupdata.NewStore(t, t.TempDir())
	source := stocketcd.NewEtcd(t, "3.5").Found(t.TempDir())
	source.TakeFull(ctx, s, 1, format.Gzip)

	for _, key := range []string{"kept", "undone"} {
		stocketcd.Call(ctx, t, source.Put, &pb.PutRequest{Key: []byte(key)})
	}

	s.Delta(source.Events(ctx, 2, 3), format.Gzip)

	for _, version := range []string{"3.5", "3.6"} {
		dataDir := filepath.Join(t.TempDir(), "new", "data")
		g.Expect(byHand(t, restoreCommand(), "--store", "file://"+s.Dir+"/", "--data-dir", dataDir+"/", "--to-revision", "2")).
			To(And(ContainSubstring("Restoring 100%"), ContainSubstring("Restored revision 2"), ContainSubstring("start at revision 1000000003")))
		g.Expect(entriesOf(filepath.Dir(dataDir))).To(ConsistOf("data"))
		restored := stocketcd.NewEtcd(t, version).Start(dataDir)
		g.Expect(restored.State(ctx, 0)).To(Equal(stocketcd.State{Revision: 1e9 + 3, KVs: source.State(ctx, 2).KVs}))
		g.Expect(stocketcd.Call(ctx, t, restored.MemberList, &pb.MemberListRequest{}).Members).
			To(ConsistOf(And(HaveField("Name", "default"), HaveField("PeerURLs", ConsistOf("http://localhost:2380")))))
	}
}

func TestRestoreTakesItsFlags(t *testing.T) {
	g := NewWithT(t)
	s, _ := oneChain(t, t.TempDir())
	for flags, head := range map[string]int64{
		"--bump-revision 0":                               30,
		"--bump-revision 0 --to-revision 00000017":        17,
		"--bump-revision 1,000 --to-revision 17":          1030,
		"--bump-revision 0 --to-time 2020-01-01T00:19:30": 20,
	} {
		dataDir := t.TempDir()
		g.Expect(os.Mkdir(filepath.Join(dataDir, "lost+found"), 0o700)).To(Succeed())
		args := []string{"--store", s.Dir, "--data-dir", dataDir, "--name", "main-0", "--initial-advertise-peer-urls", "https://b:2380/, https://a:2380"}
		g.Expect(byHand(t, restoreCommand(), append(args, strings.Fields(flags)...)...)).To(ContainSubstring("Restored"))
		g.Expect(headOf(dataDir)).To(Equal(head), flags)
		g.Expect(entriesOf(dataDir)).To(ConsistOf("lost+found", "member"))
		g.Expect(backupdata.Dump(t, filepath.Join(dataDir, "member", "snap", "db"), "members")).
			To(ConsistOf(HaveSuffix(`"name":"main-0","peerURLs":["https://a:2380","https://b:2380"]}`)))
	}
}

func TestARefusedRestoreChangesNothing(t *testing.T) {
	g := NewWithT(t)
	bucket := t.TempDir()
	empty := t.TempDir()
	occupied := t.TempDir()
	s, _ := oneChain(t, filepath.Join(bucket, "shoot", "main"))
	g.Expect(os.Mkdir(filepath.Join(occupied, "member"), 0o700)).To(Succeed())

	for _, c := range [][]string{
		{"--store is missing", "--store", ""},
		{"holds no snapshots; check the URL", "--store", empty},
		{"does not exist", "--store", filepath.Join(empty, "mistyped")},
		{"/v2", "--store", s.Path("v2")},
		{"add /shoot/main to the URL", "--store", bucket},
		{"--data-dir is missing", "--data-dir", ""},
		{"is not empty (it holds member)", "--data-dir", occupied},
		{"cannot be a data directory", "--data-dir", s.Path("v2/Full-00000000-00000010-1577837340.gz")},
		{"the last revision that can be had is 30", "--to-revision", "31"},
		{"--to-revision must be at least 1", "--to-revision", "0"},
		{"give a whole number", "--to-revision", "latest"},
		{"--to-time: \"\" is not a time", "--to-time", ""},
		{"in the future", "--to-time", "2999-01-01"},
		{"not both", "--to-time", "2020-01-01", "--to-revision", "12"},
		{"--bump-revision must be from 0", "--bump-revision", "-1"},
		{"--bump-revision is too large", "--bump-revision", "4611686018427387900"},
		{"--initial-advertise-peer-urls", "--initial-advertise-peer-urls", "localhost"},
	} {
		_, err := byHand(t, restoreCommand(), append([]string{"--store", s.Dir, "--data-dir", filepath.Join(empty, "data")}, c[1:]...)...)
		g.Expect(err).To(MatchError(ContainSubstring(c[0])))
		g.Expect(entriesOf(empty)).To(BeEmpty())
		g.Expect(entriesOf(occupied)).To(ConsistOf("member"))
	}
}

func TestARestoreThatIsStoppedCanBeRunAgain(t *testing.T) {
	program := filepath.Join(t.TempDir(), "etcd-agent")
	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, ".").CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s", output)
	s, _ := oneChain(t, t.TempDir())

	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		for _, name := range []string{"absent", "."} {
			g := agentpods.Patient(t)
			parent := t.TempDir()
			dataDir := filepath.Join(parent, name)
			args := []string{"--store", s.Dir, "--data-dir", dataDir}

			// A full pipe holds the program at its first line of progress.
			diagnostics, full, err := os.Pipe()
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(full.SetWriteDeadline(time.Now().Add(200 * time.Millisecond))).To(Succeed())
			_, err = full.Write(make([]byte, 4<<20))
			g.Expect(err).To(MatchError(os.ErrDeadlineExceeded))
			held := exec.CommandContext(t.Context(), program, append([]string{"restore"}, args...)...)
			held.Stderr = full
			g.Expect(held.Start()).To(Succeed())
			g.Expect(full.Close()).To(Succeed())
			g.Eventually(filepath.Glob).WithArguments(filepath.Join(parent, ".*", "db.tmp")).ShouldNot(BeEmpty())
			_, err = byHand(t, restoreCommand(), args...)
			g.Expect(err).To(MatchError(ContainSubstring("another restore is writing")))

			g.Expect(held.Process.Signal(signal)).To(Succeed())
			said, err := io.ReadAll(diagnostics)
			g.Expect(err, diagnostics.Close()).NotTo(HaveOccurred())

			// An interrupt may come too late, and then the directory is whole.
			if held.Wait() != nil {
				g.Expect(filepath.Join(dataDir, "member")).NotTo(BeAnExistingFile())
				g.Expect(filepath.Join(parent, "absent")).NotTo(BeAnExistingFile())

				if signal == syscall.SIGINT {
					g.Expect(string(said)).To(HaveSuffix("interrupted; nothing was changed\n"))
					g.Expect(entriesOf(parent)).To(BeEmpty())
				}

				g.Expect(byHand(t, restoreCommand(), args...)).To(ContainSubstring("Restored"))
			}

			g.Expect(headOf(dataDir)).To(BeEquivalentTo(1e9 + 30))
			g.Expect(entriesOf(parent)).To(HaveLen(1))
		}
	}
}
