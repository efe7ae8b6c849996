package localetcd

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
)

// start runs a shell script in etcd's place.
func start(t *testing.T, script string) (*Process, *gbytes.Buffer) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "etcd")
	output := gbytes.NewBuffer()
	NewWithT(t).Expect(os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700)).To(Succeed())
	process, err := Program{Path: path}.Start("config", output)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return process, output
}

func TestExitIsExplained(t *testing.T) {
	for _, c := range []struct {
		log, end string
		want     Exit
	}{
		{"", "exit 0", Exit{"etcd stopped by itself", Unrelated}},
		{"", "exit 3", Exit{"etcd failed: exit status 3", Suspicious}},
		{"", "kill -KILL $$", Exit{"etcd was killed, most likely for lack of memory; see spec.etcd.resources", Unrelated}},
		{"fatal error: runtime: out of memory\n\ngoroutine 1:", "exit 2", Exit{"etcd failed: fatal error: runtime: out of memory", Unrelated}},
		{
			`{"level":"fatal","ts":"now","msg":"discovery failed","error":"open db: permission denied"}`, "exit 1",
			Exit{"etcd failed: open db: permission denied", Unrelated},
		},
		{
			`{"level":"fatal","msg":"failed to save","error":"no space left on device"}`, "exit 1",
			Exit{"etcd failed: failed to save: no space left on device", Unrelated},
		},
		{
			`{"level":"panic","msg":"failed to recover v3 backend from snapshot","error":"input/output error"}`, "exit 2",
			Exit{"etcd failed: failed to recover v3 backend from snapshot: input/output error", Unrelated},
		},
		{
			`{"level":"panic","msg":"tocommit(9) is out of range"}` + "\npanic: again\n" + strings.Repeat("x", 2*maxLine), "exit 2",
			Exit{"etcd failed: tocommit(9) is out of range", DataLost},
		},
		{
			`{"level":"warn","msg":"request failed","error":"tocommit(9) is out of range"}`, "exit 1",
			Exit{"etcd failed: request failed: tocommit(9) is out of range", Suspicious},
		},
	} {
		process, output := start(t, "cat >&2 <<'END'\n"+c.log+"\nEND\n"+c.end)
		NewWithT(t).Expect(process.Wait()).To(Equal(c.want))
		NewWithT(t).Expect(string(output.Contents())).To(Equal(c.log + "\n"))
	}
}

func TestStopKillsWhatWillNotEnd(t *testing.T) {
	g := NewWithT(t)
	process, output := start(t, "trap '' TERM; echo deaf; exec sleep 600")
	g.Eventually(output, time.Minute).Should(gbytes.Say("deaf"))
	process.Stop(10 * time.Millisecond)
	g.Expect(process.Running()).To(BeFalse())
}
