package guard

import (
	"context"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// image has an entry point that joins if the file "master" exists, and a launcher that notes how it has come up.
type image struct {
	*WithT
	Guard
	dir string
}

func newImage(t *testing.T) image {
	if runtime.GOOS != "linux" {
		t.Skip("the guard reads /proc")
	}

	dir := t.TempDir()
	i := image{
		WithT: NewWithT(t),
		dir:   dir,
		Guard: Guard{
			Command:        Command{dir + "/meta", []string{"sh", dir + "/entry.sh", dir}},
			Orders:         dir + "/orders",
			DefaultMetaDir: dir + "/default",
			Log:            log.New(io.Discard, "", 0),
		},
	}

	i.write("entry.sh", `cd "$1"; echo >>attempts; [ -e master ] && helper="--helper fe-1:9010"; sh "$1/start_fe.sh" --console $helper`)
	i.write("start_fe.sh", `mkdir -p meta/image; echo name=new >meta/image/ROLE; sleep 1.5; echo "$*" >started; exit 7`)

	return i
}

func (i image) path(name string) string { return filepath.Join(i.dir, name) }

func (i image) write(name, content string) {
	i.Expect(os.MkdirAll(filepath.Dir(i.path(name)), 0o755)).To(Succeed())
	i.Expect(os.WriteFile(i.path(name), []byte(content), 0o644)).To(Succeed())
}

func (i image) read(name string) string {
	content, _ := os.ReadFile(i.path(name))
	return string(content)
}

func (i image) watch(ctx context.Context) chan int {
	codes := make(chan int, 1)
	go func() {
		code, err := i.Watch(ctx)
		if err != nil {
			code = -1
		}

		codes <- code
	}()

	return codes
}

func TestAnEmptyFEWaits(t *testing.T) {
	for event, started := range map[string]string{
		"master":                            "--console --helper fe-1:9010\n",
		"orders/" + guardcontract.FoundFile: "--console\n",
	} {
		t.Run("for "+event, func(t *testing.T) {
			t.Parallel()
			i := newImage(t)
			codes := i.watch(t.Context())
			i.Eventually(i.read, time.Minute).WithArguments("attempts").Should(HavePrefix("\n\n\n"))
			i.Expect(i.path("started")).NotTo(BeAnExistingFile())
			i.Eventually(i.path, time.Minute).WithArguments("meta/"+RoleFile).ShouldNot(BeAnExistingFile(), "the next start would found on it")

			i.write(event, "true")
			i.Eventually(codes, time.Minute).Should(Receive(Equal(7)))
			i.Expect(i.read("started")).To(Equal(started))
			i.Expect(i.path("meta/" + RoleFile)).To(BeAnExistingFile())
		})
	}
}

func TestTerminationIsPassedOn(t *testing.T) {
	i := newImage(t)
	i.write("entry.sh", `trap 'exit 3' TERM; echo >"$1/attempts"; while :; do sleep 1 & wait; done`)
	ctx, cancel := context.WithCancel(t.Context())
	codes := i.watch(ctx)
	i.Eventually(i.path, time.Minute).WithArguments("attempts").Should(BeAnExistingFile())
	cancel()
	i.Eventually(codes, time.Minute).Should(Receive(Equal(3)))
}

func TestOnlyADroppedMembersMetadataIsSetAside(t *testing.T) {
	i := newImage(t)
	i.write("meta/"+RoleFile, "name=fe_1\n")
	i.write("meta/bdb/0.jdb", "journal")
	i.Expect(i.Prepare()).To(BeZero())
	i.Expect(i.read("meta/bdb/0.jdb")).To(Equal("journal"))

	i.write("orders/"+guardcontract.DroppedFile, "fe_1\n")
	i.Expect(i.Prepare()).To(Equal(Plan{SetAside: "fe_1", Watch: true}))
	i.Expect(filepath.Glob(i.path("meta/*"))).To(ConsistOf(ContainSubstring("set-aside-")))
	i.Expect(filepath.Glob(i.path("meta/set-aside-*/*/*"))).To(ConsistOf(HaveSuffix("bdb/0.jdb"), HaveSuffix(RoleFile)))
	i.Expect(i.Prepare()).To(Equal(Plan{Watch: true}))
}

func TestUnreadableMetadataIsNotEmpty(t *testing.T) {
	i := newImage(t)
	i.write("meta/"+RoleFile+"/inside", "")
	i.Expect(i.Prepare()).Error().To(MatchError(ContainSubstring(RoleFile)))
}

func TestInstallTwice(t *testing.T) {
	g := NewWithT(t)
	dir := t.TempDir()
	g.Expect(Install(dir)).To(Succeed())
	g.Expect(Install(dir)).To(Succeed())
	g.Expect(os.Stat(dir + guardcontract.Program)).To(HaveField("Mode()", WithTransform(func(m os.FileMode) os.FileMode { return m & 0o111 }, BeEquivalentTo(0o111))))
}

func TestTheDefaultDirectoryShowsWhetherThereIsMetadata(t *testing.T) {
	i := newImage(t)
	shown := "default/" + RoleFile

	i.Expect(i.Prepare()).To(Equal(Plan{Watch: true}))
	i.Expect(i.path(shown)).NotTo(BeAnExistingFile())

	i.write("meta/"+RoleFile, "name=fe_1\n")
	i.Expect(i.Prepare()).To(BeZero())
	i.Expect(i.read(shown)).To(Equal("name=fe_1\n"))

	i.write("orders/"+guardcontract.DroppedFile, "fe_1")
	i.Expect(i.Prepare()).To(HaveField("SetAside", "fe_1"))
	i.Expect(i.path(shown)).NotTo(BeAnExistingFile())

	i.MetaDir = i.DefaultMetaDir
	i.Expect(i.Prepare()).To(Equal(Plan{Watch: true}))
	i.Expect(os.Lstat(i.path(shown))).Error().To(MatchError(os.ErrNotExist), "Doris would write through the link")
}

func TestMetadataInTheDefaultDirectoryIsNotReplacedByALink(t *testing.T) {
	i := newImage(t)
	i.write("default/"+RoleFile, "name=earlier\n")

	i.Expect(i.Prepare()).Error().NotTo(HaveOccurred())
	i.Expect(i.read("default/" + RoleFile)).To(Equal("name=earlier\n"))
}
