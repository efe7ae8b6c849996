package store

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// The contract test of package connect has what Local shares with the other stores.

func text(content string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))
}

func TestAMissingDirectoryIsNeverEmptyAndNeverMade(t *testing.T) {
	g := NewWithT(t)
	dir := t.TempDir()
	missing := filepath.Join(dir, "unmounted")
	g.Expect(Dir(missing).List(t.Context(), "v2/")).Error().To(MatchError(ContainSubstring(missing + " does not exist")))
	g.Expect(Folder(missing, "a").Put(t.Context(), "v2/x", text("x"))).NotTo(Succeed())
	g.Expect(Folder(dir, "a/b").List(t.Context(), "v2/")).To(BeEmpty())
	g.Expect(os.ReadDir(dir)).To(BeEmpty())

	g.Expect(os.Symlink(missing, filepath.Join(dir, "a"))).To(Succeed())
	g.Expect(Folder(dir, "a/b").List(t.Context(), "v2/")).Error().To(MatchError(ContainSubstring("is a link")))
}

func TestDraftsAreHiddenAndStaleOnesRemoved(t *testing.T) {
	g := NewWithT(t)
	dir := t.TempDir()
	stale := filepath.Join(dir, draftPrefix+"1")
	busy := filepath.Join(dir, draftPrefix+"2")
	g.Expect(os.WriteFile(stale, nil, 0o600)).To(Succeed())
	g.Expect(os.WriteFile(busy, nil, 0o600)).To(Succeed())
	g.Expect(os.Chtimes(stale, time.Time{}, time.Now().Add(-2*draftLife))).To(Succeed())

	g.Expect(Dir(dir).Put(t.Context(), "x", text("abc"))).To(Succeed())
	g.Expect(Dir(dir).List(t.Context(), "")).To(ConsistOf(Object{Key: "x", Size: 3}))
	g.Expect(stale).NotTo(BeAnExistingFile())
	g.Expect(busy).To(BeAnExistingFile())
}

func TestHandOverChangesOnlyTheStore(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can give files away")
	}

	g := NewWithT(t)
	dir := t.TempDir()
	for _, key := range []string{"v2/ours", "quartet/eras/ours", "other/v2/theirs", "notes"} {
		g.Expect(Dir(dir).Put(t.Context(), key, text("x"))).To(Succeed())
	}

	g.Expect(os.Symlink("../notes", filepath.Join(dir, "v2", "link"))).To(Succeed())
	g.Expect(HandOver(dir, 1234)).To(Succeed())
	g.Expect(HandOver(filepath.Join(dir, "new", "etcd"), 4321)).To(Succeed())

	for name, owner := range map[string]uint32{
		".":                 1234,
		"v2":                1234,
		"v2/ours":           1234,
		"quartet/eras/ours": 1234,
		"other":             0,
		"other/v2/theirs":   0,
		"notes":             0,
		"new":               0,
		"new/etcd":          4321,
	} {
		info, err := os.Stat(filepath.Join(dir, name))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(info.Sys().(*syscall.Stat_t).Uid).To(Equal(owner), name)
	}
}
