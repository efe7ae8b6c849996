package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/copier"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestCopyAsAJobRunsIt(t *testing.T) {
	g := NewWithT(t)

	source := backupdata.NewStore(t, t.TempDir())
	history := backupdata.NewHistory().WriteUntil(9)
	source.WriteFull(history, 4, 4, format.Gzip)
	source.WriteFull(history, 9, 9, format.Gzip)

	target := filepath.Join(t.TempDir(), "new", "etcd")
	report := filepath.Join(t.TempDir(), "report")

	runCopy := func(extraFlags ...string) error {
		flags := []string{"--source=" + source.Dir, "--target=file://" + target, "--report=" + report}
		_, err := execute(t, copyCommand(), slices.Concat(flags, extraFlags)...)

		return err
	}

	// The target's directory must exist.
	g.Expect(runCopy()).NotTo(Succeed())
	g.Expect(os.ReadFile(report)).To(MatchRegexp("^the target: .* does not exist"))

	_, err := execute(t, prepareLocalCommand(), target, "--owner", strconv.Itoa(os.Getuid()))
	g.Expect(err).NotTo(HaveOccurred())

	err = runCopy("--max-backups=1", "--max-backup-age=99999",
		"--wait-for-final-snapshot=true", "--final-snapshot-timeout=1ms")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.ReadFile(report)).To(MatchRegexp(
		"^the target reaches revision 9; snapshots copied: 1 .*no final snapshot"))

	errorByBadFlag := map[string]string{
		"--max-backups=-1":             "--max-backups",
		"--final-snapshot-timeout=1m":  "--wait-for-final-snapshot",
		"--source=":                    "--source: ",
		"--target=ftp://x":             "--target: ",
		"--target=" + source.Dir + "/": "the same store",
	}

	for flag, wantError := range errorByBadFlag {
		g.Expect(runCopy(flag)).To(MatchError(ContainSubstring(wantError)))
	}

	// This case bypasses the command, which would end the test's process with its special exit status.
	emptySource := copyOptions{
		source:     storeFlags{url: t.TempDir()},
		target:     storeFlags{url: target},
		reportFile: report,
	}
	g.Expect(emptySource.runAndReport(t.Context(), io.Discard)).To(MatchError(copier.ErrPermanent))
	g.Expect(os.ReadFile(report)).To(ContainSubstring("no full snapshot"))
}
