package supervisor

import (
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	minRetryDelay = 100 * time.Millisecond
	maxRetryDelay = 3 * time.Second

	// problemEndLength is how many characters of each end of a long problem go into the report.
	problemEndLength = 150
)

// failures tracks consecutive attempts that have not led to a working etcd.
type failures struct {
	problem string
	delay   time.Duration
	retryAt time.Time
	// filesAreIntact is true once a full check for this problem has found no damage. It keeps a crash loop from
	// repeating that slow check.
	filesAreIntact bool
}

// record notes a failure and doubles the delay. If the problem differs from the last one only in its numbers, the
// old wording stays, so that a crash loop does not keep changing the report.
func (f *failures) record(problem string, now time.Time) {
	problem = shorten(problem)
	if !member.SameProblem(problem, f.problem) {
		f.problem = problem
		f.filesAreIntact = false
	}

	f.delay = max(2*f.delay, minRetryDelay)
	f.delay = min(f.delay, maxRetryDelay)
	f.retryAt = now.Add(f.delay)
}

func (f *failures) mayRetry(now time.Time) bool {
	return !now.Before(f.retryAt)
}

// clearDelay lets the next attempt start at once. It is for an attempt that differs from the failed ones.
func (f *failures) clearDelay() {
	f.delay = 0
	f.retryAt = time.Time{}
}

// shorten makes a problem fit on one line of a condition's message.
func shorten(problem string) string {
	return member.Shorten(problem, problemEndLength)
}
