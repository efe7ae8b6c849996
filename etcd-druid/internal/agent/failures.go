package agent

import (
	"regexp"
	"strings"
	"time"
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

var numbers = regexp.MustCompile(`0x[0-9a-f]+|\d+`)

// record backs off. It keeps the wording of a problem that differs only in its numbers (ports,
// indexes, addresses), so that a crash loop does not keep changing the report.
func (f *failures) record(problem string, now time.Time) {
	problem = shorten(problem)
	if numbers.ReplaceAllString(problem, "") != numbers.ReplaceAllString(f.problem, "") {
		f.problem, f.checked = problem, false
	}
	f.delay = min(max(2*f.delay, firstRetry), longestRetry)
	f.retryAt = now.Add(f.delay)
}

// hurry drops the back-off, for an attempt that differs from the failed ones.
func (f *failures) hurry() { f.delay, f.retryAt = 0, time.Time{} }

// shorten makes one line that fits in a condition, keeping the end, where Go puts an error's cause.
func shorten(problem string) string {
	const keep = 150
	text := []rune(strings.Join(strings.Fields(problem), " "))
	if len(text) <= 2*keep {
		return string(text)
	}
	return string(text[:keep]) + " … " + string(text[len(text)-keep:])
}
