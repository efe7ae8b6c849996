package guard

import (
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	. "github.com/onsi/gomega"
)

const (
	// fakeEntryPoint adds a line to the file "attempts" each time that it runs. It passes --helper to the start
	// script only if the file "master" exists.
	fakeEntryPoint = `
cd "$1"
echo >>attempts
[ -e master ] && helper="--helper fe-1:9010"
sh "$1/start_fe.sh" --console $helper
`

	// fakeStartScript writes metadata at once, which is faster than a real FE. If it is not killed, it writes its
	// arguments to the file "started", and exits with fakeFEExitCode.
	fakeStartScript = `
mkdir -p meta/image
echo name=new >meta/image/ROLE
sleep 1.5
echo "$*" >started
exit 7
`

	fakeFEExitCode = 7
)

// container is a temporary directory that stands in for an FE's container, and a Guard that works in it. The FE's
// meta_dir is "meta", the default meta_dir is "default", and the operator's orders are in "orders".
type container struct {
	*WithT
	Guard

	dir string
}

func newContainer(t *testing.T) container {
	t.Helper()

	if runtime.GOOS != "linux" {
		t.Skip("the guard reads /proc")
	}

	dir := t.TempDir()
	fe := container{
		WithT: NewWithT(t),
		dir:   dir,
		Guard: Guard{
			Command:        Command{MetaDir: dir + "/meta", EntryPoint: []string{"sh", dir + "/entry.sh", dir}},
			OrderDir:       dir + "/orders",
			DefaultMetaDir: dir + "/default",
			Log:            log.New(io.Discard, "", 0),
		},
	}

	fe.write("entry.sh", fakeEntryPoint)
	fe.write("start_fe.sh", fakeStartScript)

	return fe
}

func (c container) path(name string) string {
	return filepath.Join(c.dir, name)
}

func (c container) write(name, content string) {
	c.Expect(os.MkdirAll(filepath.Dir(c.path(name)), 0o755)).To(Succeed())
	c.Expect(os.WriteFile(c.path(name), []byte(content), 0o644)).To(Succeed())
}

// read returns "" if the file cannot be read.
func (c container) read(name string) string {
	content, _ := os.ReadFile(c.path(name))
	return string(content)
}
