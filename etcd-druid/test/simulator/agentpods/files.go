package agentpods

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
)

// Path returns the path of a file in the pod's directory.
func (p *Pod) Path(name string) string {
	return filepath.Join(p.dir, name)
}

// Write replaces a file in the pod's directory atomically, so the agent never reads half of it. The file is executable.
func (p *Pod) Write(name string, content []byte) {
	p.t.Helper()

	p.g.Expect(durable.Write(p.Path(name), bytes.NewReader(content), 0o755)).To(Succeed())
}

// Read returns the content of a file in the pod's directory.
func (p *Pod) Read(name string) []byte {
	p.t.Helper()

	content, err := os.ReadFile(p.Path(name))
	p.g.Expect(err).NotTo(HaveOccurred())

	return content
}

func (p *Pod) writeYAML(name string, value any) {
	p.t.Helper()

	text, err := yaml.Marshal(value)
	p.g.Expect(err).NotTo(HaveOccurred())
	p.Write(name, text)
}

func (p *Pod) writeJSON(name string, value any) {
	p.t.Helper()

	text, err := json.Marshal(value)
	p.g.Expect(err).NotTo(HaveOccurred())
	p.Write(name, text)
}

// openLog opens the pod's log for appending, so that several processes can share it.
func (p *Pod) openLog() *os.File {
	p.t.Helper()

	log, err := os.OpenFile(p.Path("log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	p.g.Expect(err).NotTo(HaveOccurred())

	return log
}
