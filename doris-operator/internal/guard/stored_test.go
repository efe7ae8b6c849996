package guard

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// releasedFile returns a file of testdata/v1. Those files are from an FE pod of the first release, and never change.
func releasedFile(t *testing.T, name string) string {
	t.Helper()

	content, err := os.ReadFile(filepath.Join("testdata", "v1", name))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return string(content)
}

func TestAReleasedPodsCommandIsUnderstood(t *testing.T) {
	g := NewWithT(t)

	var command []string
	g.Expect(yaml.Unmarshal([]byte(releasedFile(t, "command.yaml")), &command)).To(Succeed())
	g.Expect(command[:2]).To(HaveExactElements(guardcontract.RunMount+guardcontract.Program, "run"))

	g.Expect(ParseCommand(command[2:])).To(Equal(Command{
		MetaDir:    "/opt/apache-doris/fe/doris-meta",
		EntryPoint: []string{"/opt/apache-doris/fe_entrypoint.sh"},
	}))
}

func TestAnFEThatTheReleaseDroppedIsRecognised(t *testing.T) {
	fe := newContainer(t)
	fe.write("meta/image/ROLE", releasedFile(t, "ROLE"))
	fe.write("orders/dropped", releasedFile(t, "dropped"))

	fe.Expect(fe.Prepare()).To(HaveField("DroppedName", "fe_45556f66"))
}
