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

// startScript runs a shell script in place of etcd, and returns the process and its output.
func startScript(t *testing.T, script string) (*Process, *gbytes.Buffer) {
	t.Helper()
	g := NewWithT(t)

	path := filepath.Join(t.TempDir(), "etcd")
	g.Expect(os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700)).To(Succeed())

	output := gbytes.NewBuffer()
	process, err := Program{Path: path}.Start("config", output)
	g.Expect(err).NotTo(HaveOccurred())

	return process, output
}

func TestExitIsExplained(t *testing.T) {
	tests := []struct {
		name string
		// The script writes log, and then runs command.
		log      string
		command  string
		message  string
		evidence Evidence
	}{
		{
			name:     "clean exit",
			command:  "exit 0",
			message:  "etcd stopped by itself",
			evidence: Unrelated,
		},
		{
			name:     "failure with no message",
			command:  "exit 3",
			message:  "etcd failed: exit status 3",
			evidence: Suspicious,
		},
		{
			name:     "killed",
			command:  "kill -KILL $$",
			message:  "etcd was killed, most likely for lack of memory; see spec.etcd.resources",
			evidence: Unrelated,
		},
		{
			name:     "out of memory",
			log:      "fatal error: runtime: out of memory\n\ngoroutine 1:",
			command:  "exit 2",
			message:  "etcd failed: fatal error: runtime: out of memory",
			evidence: Unrelated,
		},
		{
			name:     "permission denied at the start",
			log:      `{"level":"fatal","ts":"now","msg":"discovery failed","error":"open db: permission denied"}`,
			command:  "exit 1",
			message:  "etcd failed: open db: permission denied",
			evidence: Unrelated,
		},
		{
			name:     "full disk",
			log:      `{"level":"fatal","msg":"failed to save","error":"no space left on device"}`,
			command:  "exit 1",
			message:  "etcd failed: failed to save: no space left on device",
			evidence: Unrelated,
		},
		{
			name:     "failing disk",
			log:      `{"level":"panic","msg":"failed to recover v3 backend from snapshot","error":"input/output error"}`,
			command:  "exit 2",
			message:  "etcd failed: failed to recover v3 backend from snapshot: input/output error",
			evidence: Unrelated,
		},
		{
			name: "lost entries, then a second panic and a very long line",
			log: `{"level":"panic","msg":"tocommit(9) is out of range"}` + "\npanic: again\n" +
				strings.Repeat("x", 2*maxLineLength),
			command:  "exit 2",
			message:  "etcd failed: tocommit(9) is out of range",
			evidence: DataLost,
		},
		{
			name:     "lost entries in a mere warning",
			log:      `{"level":"warn","msg":"request failed","error":"tocommit(9) is out of range"}`,
			command:  "exit 1",
			message:  "etcd failed: request failed: tocommit(9) is out of range",
			evidence: Suspicious,
		},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			g := NewWithT(t)

			process, output := startScript(t, "cat >&2 <<'END'\n"+test.log+"\nEND\n"+test.command)

			g.Expect(process.Wait()).To(Equal(Exit{Message: test.message, Evidence: test.evidence}))
			g.Expect(string(output.Contents())).To(Equal(test.log + "\n"))
		})
	}
}

func TestStopKillsAProcessThatIgnoresSIGTERM(t *testing.T) {
	g := NewWithT(t)
	process, output := startScript(t, "trap '' TERM; echo ready; exec sleep 600")
	g.Eventually(output, time.Minute).Should(gbytes.Say("ready"))

	process.Stop(10 * time.Millisecond)

	g.Expect(process.Running()).To(BeFalse())
}
