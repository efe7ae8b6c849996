package guard

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// startWatch runs Watch in the background. The channel receives the exit code, or -1 if Watch fails.
func (c container) startWatch(ctx context.Context) chan int {
	exitCodes := make(chan int, 1)

	go func() {
		exitCode, err := c.Watch(ctx)
		if err != nil {
			exitCode = -1
		}

		exitCodes <- exitCode
	}()

	return exitCodes
}

func TestAnEmptyFEWaits(t *testing.T) {
	tests := map[string]struct {
		// awaitedFile is the file whose creation ends the wait.
		awaitedFile   string
		wantArguments string
	}{
		"for a master":            {awaitedFile: "master", wantArguments: "--console --helper fe-1:9010\n"},
		"for permission to found": {awaitedFile: "orders/" + guardcontract.FoundFile, wantArguments: "--console\n"},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			const threeAttempts = "\n\n\n"

			fe := newContainer(t)
			exitCodes := fe.startWatch(t.Context())

			fe.Eventually(fe.read, time.Minute).WithArguments("attempts").Should(HavePrefix(threeAttempts))
			fe.Expect(fe.path("started")).NotTo(BeAnExistingFile())
			fe.Eventually(fe.path, time.Minute).WithArguments("meta/"+RoleFile).ShouldNot(BeAnExistingFile(),
				"with this metadata, the next start would found a cluster")

			fe.write(test.awaitedFile, "true")

			fe.Eventually(exitCodes, time.Minute).Should(Receive(Equal(fakeFEExitCode)))
			fe.Expect(fe.read("started")).To(Equal(test.wantArguments))
			fe.Expect(fe.path("meta/" + RoleFile)).To(BeAnExistingFile())
		})
	}
}

func TestTerminationIsPassedOnToTheEntryPoint(t *testing.T) {
	fe := newContainer(t)
	fe.write("entry.sh", `trap 'exit 3' TERM; echo >"$1/attempts"; while :; do sleep 1 & wait; done`)

	ctx, terminate := context.WithCancel(t.Context())
	exitCodes := fe.startWatch(ctx)
	fe.Eventually(fe.path, time.Minute).WithArguments("attempts").Should(BeAnExistingFile())

	terminate()

	fe.Eventually(exitCodes, time.Minute).Should(Receive(Equal(3)))
}
