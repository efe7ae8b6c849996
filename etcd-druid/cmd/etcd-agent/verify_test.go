package main

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

func TestVerifyFailsForAnyDamageAndForAGap(t *testing.T) {
	g := NewWithT(t)
	scratchDir := t.TempDir()
	backups, history := storeWithOneChain(t, t.TempDir())
	t.Setenv("TMPDIR", scratchDir)
	newerFull := backups.WriteFull(history, 25, 25, format.LZW)

	output, err := execute(t, verifyCommand(), "--store", backups.Dir)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(output).To(ContainSubstring("3 files sound, of 3"))
	g.Expect(output).To(ContainSubstring("revision 30, restores"))

	// A damaged file is a failure, even if a restore can do without it.
	backups.Alter(newerFull)

	output, err = execute(t, verifyCommand(), "--store", backups.Dir)
	g.Expect(err).To(MatchError("the store has 1 damaged file"))
	g.Expect(output).To(ContainSubstring(newerFull.Key() + " is damaged"))
	g.Expect(output).To(ContainSubstring("revision 30, restores"))

	// So is a gap before the latest revision.
	g.Expect(os.Remove(backups.Path(newerFull.Key()))).To(Succeed())
	backups.WriteDelta(history.Between(40, 50), format.None)

	_, err = execute(t, verifyCommand(), "--store", backups.Dir)
	g.Expect(err).To(MatchError(ContainSubstring("the last revision that can be restored is 30")))

	g.Expect(namesIn(scratchDir)).To(BeEmpty())
}
