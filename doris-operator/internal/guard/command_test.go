package guard

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestParseCommand(t *testing.T) {
	g := NewWithT(t)

	args := strings.Fields("--meta-dir /m -- entry --meta-dir x")
	g.Expect(ParseCommand(args)).To(Equal(Command{MetaDir: "/m", EntryPoint: []string{"entry", "--meta-dir", "x"}}))

	for _, wrong := range []string{"", "--meta-dir /m --", "--meta-dir m -- entry", "--meta-dir /m entry x"} {
		g.Expect(ParseCommand(strings.Fields(wrong))).Error().To(MatchError(ContainSubstring("--meta-dir DIR")), wrong)
	}
}
