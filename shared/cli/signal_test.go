package cli

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
)

const actAsProgram = "QUARTET_TEST_ACT_AS_PROGRAM"

func TestRenderStopsOnASignal(t *testing.T) {
	if os.Getenv(actAsProgram) != "" {
		os.Args = []string{"operator", "render", "-f", "-"}

		Main(Operator{
			Name:        "operator",
			AddToScheme: func(*runtime.Scheme) error { return nil },
			Load:        func() (Setup, error) { return Setup{}, nil },
		})

		return
	}

	g := NewWithT(t)
	program := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestRenderStopsOnASignal$", "-test.timeout=1m")
	program.Env = append(os.Environ(), actAsProgram+"=true")

	stdin, err := program.StdinPipe()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(program.Start()).To(Succeed())

	// This is more than a pipe holds, so it returns only once the program is reading.
	g.Expect(stdin.Write(make([]byte, 4<<20))).Error().NotTo(HaveOccurred())
	g.Expect(program.Process.Signal(syscall.SIGTERM)).To(Succeed())

	g.Expect(program.Wait()).To(MatchError("signal: terminated"))
}
