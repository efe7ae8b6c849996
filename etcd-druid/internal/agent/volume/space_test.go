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

// crowdedVolume returns a volume of 400 MiB, on which a saved snapshot and two old data directories take 50 MiB each.
func crowdedVolume(t *testing.T) Volume {
	dir := t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=400m"); err != nil {
		t.Skipf("this user cannot mount a small file system: %v", err)
	}

	t.Cleanup(func() { NewWithT(t).Expect(syscall.Unmount(dir, 0)).To(Succeed()) })

	volume := Volume(dir)
	oldestFirst := []string{member.SavedFile, member.SetAsideDir("older") + "/db", member.SetAsideDir("newer") + "/db"}
	for _, name := range oldestFirst {
		createFile(t, volume, name, 50*mebibyte)

		// The files must get different modification times.
		time.Sleep(20 * time.Millisecond)
	}

	return volume
}

func createFile(t *testing.T, volume Volume, name string, size int) {
	g := NewWithT(t)
	path := volume.path(name)

	g.Expect(os.MkdirAll(filepath.Dir(path), 0o750)).To(Succeed())
	g.Expect(os.WriteFile(path, make([]byte, size), 0o600)).To(Succeed())
}

func TestTheOldestLeftoverIsEvictedWhenTheVolumeIsNearlyFull(t *testing.T) {
	g := NewWithT(t)
	volume := crowdedVolume(t)
	g.Expect(volume.EvictIfNearlyFull()).To(BeEmpty())

	createFile(t, volume, member.DataDir+"/db", 100*mebibyte)

	g.Expect(volume.EvictIfNearlyFull()).To(ConsistOf(HaveSuffix("older")))
	g.Expect(volume.LeftoverBytes()).To(BeEquivalentTo(100 * mebibyte))
}

func TestCheckFitsDeletesNothingAndSaysWhatTakesTheSpace(t *testing.T) {
	g := NewWithT(t)
	volume := crowdedVolume(t)

	err := volume.CheckFits(100 * mebibyte)

	g.Expect(err).To(MatchError(ErrNoRoom))
	g.Expect(err).To(MatchError(ContainSubstring("150 MiB hold data that was set aside")))
	g.Expect(volume.Leftovers()).To(HaveLen(3))
}

func TestLeftoversAreDeletedOnlyIfThatMakesEnoughRoom(t *testing.T) {
	g := NewWithT(t)
	volume := crowdedVolume(t)

	g.Expect(volume.MakeRoom(300 * mebibyte)).To(MatchError(ErrNoRoom))
	g.Expect(volume.Leftovers()).To(HaveLen(3))

	g.Expect(volume.MakeRoom(200 * mebibyte)).To(Succeed())
	g.Expect(volume.Leftovers()).To(ConsistOf(HaveField("Path", HaveSuffix(member.SavedFile))))
}
