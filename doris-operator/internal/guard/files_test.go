package guard

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

func TestInstallCanRunTwice(t *testing.T) {
	const executableByAll os.FileMode = 0o111

	g := NewWithT(t)
	dir := t.TempDir()

	g.Expect(Install(dir)).To(Succeed())
	g.Expect(Install(dir)).To(Succeed())

	installed, err := os.Stat(dir + guardcontract.Program)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(installed.Mode() & executableByAll).To(Equal(executableByAll))
}
