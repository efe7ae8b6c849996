package guard

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// The files in testdata/v1 are from an FE pod of the first release. They never change.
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
	i := newImage(t)
	i.write("meta/image/ROLE", releasedFile(t, "ROLE"))
	i.write("orders/dropped", releasedFile(t, "dropped"))

	i.Expect(i.Prepare()).To(HaveField("SetAside", "fe_45556f66"))
}
