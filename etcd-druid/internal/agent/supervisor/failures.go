package supervisor

import (
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	firstRetry   = 100 * time.Millisecond
	longestRetry = 3 * time.Second
)

// failures is a run of attempts that have not led to a serving etcd.
type failures struct {
	problem string
	delay   time.Duration
	retryAt time.Time
	// checked is true once the files have been found sound in spite of this problem.
	checked bool
}

// record backs off. It keeps the wording of a problem that recurs, so that a crash loop
// does not keep changing the report.
func (f *failures) record(problem string, now time.Time) {
	problem = shorten(problem)
	if !member.SameProblem(problem, f.problem) {
		f.problem = problem
		f.checked = false
	}

	f.delay = min(max(2*f.delay, firstRetry), longestRetry)
	f.retryAt = now.Add(f.delay)
}

// hurry drops the back-off, for an attempt that differs from the failed ones.
func (f *failures) hurry() {
	f.delay = 0
	f.retryAt = time.Time{}
}

func shorten(problem string) string { return member.Shorten(problem, 150) }
