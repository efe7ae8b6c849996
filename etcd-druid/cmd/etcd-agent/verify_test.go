package main

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

func TestVerifyFailsForAnyDamageAndForAGap(t *testing.T) {
	g := NewWithT(t)
	scratch := t.TempDir()
	s, h := oneChain(t, t.TempDir())
	t.Setenv("TMPDIR", scratch)
	newer := s.Full(h, 25, 25, format.LZW)
	g.Expect(byHand(t, verifyCommand(), "--store", s.Dir)).To(And(ContainSubstring("3 files sound, of 3"), ContainSubstring("revision 30, restores")))

	s.Alter(newer)
	output, err := byHand(t, verifyCommand(), "--store", s.Dir)
	g.Expect(err).To(MatchError("the store has 1 damaged file"))
	g.Expect(output).To(And(ContainSubstring(newer.Key()+" is damaged"), ContainSubstring("revision 30, restores")))

	g.Expect(os.Remove(s.Path(newer.Key()))).To(Succeed())
	s.Delta(h.Between(40, 50), format.None)
	_, err = byHand(t, verifyCommand(), "--store", s.Dir)
	g.Expect(err).To(MatchError(ContainSubstring("the last revision that can be had is 30")))
	g.Expect(entriesOf(scratch)).To(BeEmpty())
}
