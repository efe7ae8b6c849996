package schedule

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestLinesAsPeopleWriteThem(t *testing.T) {
	friday := time.Date(2026, time.December, 25, 13, 30, 0, 0, time.FixedZone("UTC+1", 3600))

	nextTimesByLine := map[string][]string{
		"0 */24 * * *":      {"Sat 00:00", "Sun 00:00"},
		" 0,30  1 * * * ":   {"Sat 01:00", "Sat 01:30"},
		"0 1 * * 0":         {"Sun 01:00", "Sun 01:00"},
		"0 1 * * 7":         {"Sun 01:00", "Sun 01:00"},
		"0 1 * * 6-7":       {"Sat 01:00", "Sun 01:00", "Sat 01:00"},
		"0 1 * * SAT-Sun":   {"Sat 01:00", "Sun 01:00", "Sat 01:00"},
		"0 1 * * 1-7/3,Tue": {"Sun 01:00", "Mon 01:00", "Tue 01:00", "Thu 01:00"},
		"0 1 * * sun-mon":   {"Sun 01:00", "Mon 01:00", "Sun 01:00"},
		"0 1 ? * 0-7":       {"Sat 01:00", "Sun 01:00", "Mon 01:00"},
		"@hourly":           {"Fri 13:00"},
		"@every  90m":       {"Fri 14:00", "Fri 15:30"},
	}

	for line, nextTimes := range nextTimesByLine {
		g := NewWithT(t)

		schedule, err := Parse(line)
		g.Expect(err).NotTo(HaveOccurred(), line)

		due := friday
		for _, expected := range nextTimes {
			due = schedule.Next(due)
			g.Expect(due.Format("Mon 15:04")).To(Equal(expected), line)
		}
	}
}

func TestLinesThatNeverComeDue(t *testing.T) {
	remedyByLine := map[string]string{
		"0 22-2 * * *": "from low to high",
		"0 0 30 feb *": "no month has",
	}

	for line, remedy := range remedyByLine {
		_, err := Parse(line)

		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(remedy)))
	}
}
