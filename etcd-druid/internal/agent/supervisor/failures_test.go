package supervisor

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestCrashLoopKeepsOneShortProblem(t *testing.T) {
	g := NewWithT(t)
	now := time.Unix(0, 0)
	var crashLoop failures

	crashLoop.record("read 10.0.0.1:40001: reset at 0xc0ffee", now)
	g.Expect(crashLoop.retryAt).To(Equal(now.Add(minRetryDelay)))

	for range 100 {
		crashLoop.record("read 10.0.0.1:40002: reset at 0xbeef", now)
	}

	g.Expect(crashLoop.problem).To(Equal("read 10.0.0.1:40001: reset at 0xc0ffee"))
	g.Expect(crashLoop.retryAt).To(Equal(now.Add(maxRetryDelay)))

	crashLoop.record("failed:\n"+strings.Repeat("é", 5000)+": the cause", now)
	g.Expect(crashLoop.problem).To(MatchRegexp("^failed: é{1,200} … é{1,200}: the cause$"))
}
