//go:build linux

package volume

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const mebibyte = 1 << 20

// crowdedVolume has 400 MiB, of which two old data directories and a saved snapshot take 50 each.
func crowdedVolume(t *testing.T) Volume {
	dir := t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=400m"); err != nil {
		t.Skipf("this user cannot mount a small file system: %v", err)
	}

	t.Cleanup(func() { NewWithT(t).Expect(syscall.Unmount(dir, 0)).To(Succeed()) })

	v := Volume(dir)
	for _, name := range []string{member.SavedFile, member.SetAsideDir("older") + "/db", member.SetAsideDir("newer") + "/db"} {
		fill(t, v, name, 50)
		time.Sleep(20 * time.Millisecond)
	}

	return v
}

func fill(t *testing.T, v Volume, name string, mebibytes int) {
	g := NewWithT(t)
	path := filepath.Join(string(v), name)

	g.Expect(os.MkdirAll(filepath.Dir(path), 0o750)).To(Succeed())
	g.Expect(os.WriteFile(path, make([]byte, mebibytes*mebibyte), 0o600)).To(Succeed())
}

func TestTheOldestLeftoverGivesWayToTheRunningMember(t *testing.T) {
	g := NewWithT(t)
	v := crowdedVolume(t)
	g.Expect(v.Relieve()).To(BeEmpty())

	fill(t, v, member.DataDir+"/db", 100)

	g.Expect(v.Relieve()).To(ConsistOf(HaveSuffix("older")))
	g.Expect(v.SetAsideSize()).To(BeEquivalentTo(100 * mebibyte))
}

func TestARestoreDisplacesNothingAndSaysWhatTakesTheRoom(t *testing.T) {
	g := NewWithT(t)
	v := crowdedVolume(t)

	g.Expect(v.Spare(100 * mebibyte)).To(And(MatchError(ErrNoRoom), MatchError(ContainSubstring("150 MiB hold data that was set aside"))))
	g.Expect(v.SetAside()).To(HaveLen(3))
}

func TestLeftoversGoOnlyIfThatMakesEnoughRoom(t *testing.T) {
	g := NewWithT(t)
	v := crowdedVolume(t)

	g.Expect(v.MakeRoom(300 * mebibyte)).To(MatchError(ErrNoRoom))
	g.Expect(v.SetAside()).To(HaveLen(3))

	g.Expect(v.MakeRoom(200 * mebibyte)).To(Succeed())
	g.Expect(v.SetAside()).To(ConsistOf(HaveField("Path", HaveSuffix(member.SavedFile))))
}
