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

// The behaviour that Local shares with the other providers is tested by TestContract in package connect.

func contentOf(text string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
}

func TestAMissingDirectoryIsAnErrorAndIsNeverCreated(t *testing.T) {
	g := NewWithT(t)
	ctx := t.Context()
	dir := t.TempDir()
	missing := filepath.Join(dir, "unmounted")

	g.Expect(Dir(missing).List(ctx, "v2/")).Error().To(MatchError(ContainSubstring(missing + " does not exist")))

	err := Folder(missing, "a").Put(ctx, "v2/x", contentOf("x"))
	g.Expect(err).To(HaveOccurred())

	// A missing prefix is an empty store.
	g.Expect(Folder(dir, "a/b").List(ctx, "v2/")).To(BeEmpty())
	g.Expect(os.ReadDir(dir)).To(BeEmpty())

	// A prefix that leads through a broken link is not.
	g.Expect(os.Symlink(missing, filepath.Join(dir, "a"))).To(Succeed())

	g.Expect(Folder(dir, "a/b").List(ctx, "v2/")).Error().To(MatchError(ContainSubstring("is a link")))
}

func TestTemporaryFilesAreHiddenAndStaleOnesRemoved(t *testing.T) {
	g := NewWithT(t)
	dir := t.TempDir()

	stale := filepath.Join(dir, tempPrefix+"1")
	g.Expect(os.WriteFile(stale, nil, 0o600)).To(Succeed())
	g.Expect(os.Chtimes(stale, time.Time{}, time.Now().Add(-2*tempFileMaxAge))).To(Succeed())

	inUse := filepath.Join(dir, tempPrefix+"2")
	g.Expect(os.WriteFile(inUse, nil, 0o600)).To(Succeed())

	g.Expect(Dir(dir).Put(t.Context(), "x", contentOf("abc"))).To(Succeed())

	g.Expect(Dir(dir).List(t.Context(), "")).To(ConsistOf(Object{Key: "x", Size: 3}))
	g.Expect(stale).NotTo(BeAnExistingFile())
	g.Expect(inUse).To(BeAnExistingFile())
}

func TestOnlyTheStoresOwnFilesGetTheNewOwner(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can change a file's owner")
	}

	g := NewWithT(t)
	dir := t.TempDir()

	for _, key := range []string{"v2/ours", "quartet/eras/ours", "other/v2/theirs", "notes"} {
		g.Expect(Dir(dir).Put(t.Context(), key, contentOf("x"))).To(Succeed())
	}

	g.Expect(os.Symlink("../notes", filepath.Join(dir, "v2", "link"))).To(Succeed())

	g.Expect(ChangeOwner(dir, 1234)).To(Succeed())
	g.Expect(ChangeOwner(filepath.Join(dir, "new", "etcd"), 4321)).To(Succeed())

	expectedOwners := map[string]uint32{
		".":                 1234,
		"v2":                1234,
		"v2/ours":           1234,
		"quartet/eras/ours": 1234,
		"other":             0,
		"other/v2/theirs":   0,
		"notes":             0,
		"new":               0,
		"new/etcd":          4321,
	}

	for name, expected := range expectedOwners {
		info, err := os.Stat(filepath.Join(dir, name))
		g.Expect(err).NotTo(HaveOccurred())

		owner := info.Sys().(*syscall.Stat_t).Uid
		g.Expect(owner).To(Equal(expected), name)
	}
}
