package main

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/copier"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestCopyAsAJobRunsIt(t *testing.T) {
	g := NewWithT(t)
	source := backupdata.NewStore(t, t.TempDir())
	history := backupdata.NewHistory().Until(9)
	source.Full(history, 4, 4, format.Gzip)
	source.Full(history, 9, 9, format.Gzip)
	target := filepath.Join(t.TempDir(), "new", "etcd")
	report := filepath.Join(t.TempDir(), "report")
	run := func(flags string) error {
		command := copyCommand()
		command.SetOut(io.Discard)
		command.SetErr(io.Discard)
		command.SetArgs(append([]string{"--source=" + source.Dir, "--target=file://" + target, "--report=" + report}, strings.Fields(flags)...))

		return command.ExecuteContext(t.Context())
	}

	g.Expect(run("")).NotTo(Succeed())
	g.Expect(os.ReadFile(report)).To(MatchRegexp("^the target: .* does not exist"))

	prepare := prepareLocalCommand()
	prepare.SetArgs([]string{target, "--owner", strconv.Itoa(os.Getuid())})
	g.Expect(prepare.Execute()).To(Succeed())
	g.Expect(run(
		"--max-backups=1 --max-backup-age=99999 --wait-for-final-snapshot=true --final-snapshot-timeout=1ms")).To(Succeed())
	g.Expect(os.ReadFile(report)).To(MatchRegexp(
		"^the target reaches revision 9; snapshots copied: 1 .*no final snapshot"))

	for flags, complaint := range map[string]string{
		"--max-backups=-1":             "--max-backups",
		"--final-snapshot-timeout=1m":  "--wait-for-final-snapshot",
		"--source=":                    "--source: ",
		"--target=ftp://x":             "--target: ",
		"--target=" + source.Dir + "/": "the same store",
	} {
		g.Expect(run(flags)).To(MatchError(ContainSubstring(complaint)))
	}

	// The command itself would end the process for this.
	empty := copyOptions{source: t.TempDir(), target: target, report: report}
	g.Expect(empty.runAndReport(t.Context(), io.Discard)).To(MatchError(copier.ErrHopeless))
	g.Expect(os.ReadFile(report)).To(ContainSubstring("no full snapshot"))
}
