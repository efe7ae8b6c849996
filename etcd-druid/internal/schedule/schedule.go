// Package schedule reads the cron lines that the CRDs accept. Their times are in UTC.
//
// Both programs use it, so that the operator refuses exactly the lines that the agent could not follow. It imports
// nothing else from this module, and does no I/O.
package schedule

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

const (
	fieldsInLine = 5
	weekdayField = 4
	daysInWeek   = 7
)

// The offsets from UTC that time zones have.
const (
	westernmostOffset = -12 * time.Hour
	easternmostOffset = 14 * time.Hour
	offsetStep        = 15 * time.Minute
)

// Schedule says when something is due.
type Schedule struct {
	cron cron.Schedule
}

// Parse reads a cron line. It refuses a line that never comes due.
func Parse(line string) (Schedule, error) {
	fields := strings.Fields(line)
	if len(fields) == fieldsInLine {
		fields[weekdayField] = sundayAsZero(fields[weekdayField])
	}

	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return Schedule{}, fmt.Errorf(
			"%w; write a cron line such as '0 */6 * * *', with each range from low to high", err)
	}

	schedule := Schedule{cron: parsed}

	// The search starts in a leap year, so that it finds 29 February.
	leapYear := time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)
	if schedule.Next(leapYear).IsZero() {
		return Schedule{}, errors.New("names a day that no month has; choose another")
	}

	return schedule, nil
}

// Next returns the first time after the given one at which the schedule is due.
func (s Schedule) Next(after time.Time) time.Time {
	return s.cron.Next(after.UTC())
}

// NextAnywhere returns the time by which the schedule has come due again, in whichever time zone it is read.
func (s Schedule) NextAnywhere(after time.Time) time.Time {
	var latest time.Time

	for offset := westernmostOffset; offset <= easternmostOffset; offset += offsetStep {
		nextInZone := s.Next(after.Add(offset)).Add(-offset)
		if nextInZone.After(latest) {
			latest = nextInZone
		}
	}

	// The end of daylight saving time can add an hour to a longer wait.
	if latest.Sub(after) > time.Hour {
		return latest.Add(time.Hour)
	}

	return latest
}

var (
	weekdayNumbers = strings.NewReplacer("mon", "1", "tue", "2", "wed", "3", "thu", "4", "fri", "5", "sat", "6")

	// endsWithSeven matches 7, and ranges that end with 7. Its groups are the first day and the step.
	endsWithSeven = regexp.MustCompile(`^(?:0?([0-7])-)?0?7(?:/(\d+))?$`)
)

// sundayAsZero rewrites the items of a weekday field that count Sunday as day 7. The cron library knows it only as 0.
func sundayAsZero(weekdays string) string {
	items := strings.Split(weekdayNumbers.Replace(strings.ToLower(weekdays)), ",")

	for i, item := range items {
		if match := endsWithSeven.FindStringSubmatch(numberSundays(item)); match != nil {
			items[i] = listDaysUntilSunday(match[1], match[2])
		}
	}

	return strings.Join(items, ",")
}

// numberSundays writes "sun" as 0 at the start of a range, and as 7 at the end of a range that starts on a later day.
func numberSundays(item string) string {
	startsOnSunday := strings.HasPrefix(item, "sun") || strings.HasPrefix(item, "0-")
	if !startsOnSunday {
		item = strings.Replace(item, "-sun", "-7", 1)
	}

	return strings.Replace(item, "sun-", "0-", 1)
}

// listDaysUntilSunday spells out a range that ends on day 7. The first day and the step may be empty.
func listDaysUntilSunday(firstText, stepText string) string {
	first, err := strconv.Atoi(firstText)
	if err != nil {
		first = daysInWeek
	}

	// A missing step is parsed as 0, and means 1.
	step, _ := strconv.Atoi(stepText)
	step = max(step, 1)

	var days []string
	for day := first; day <= daysInWeek; day += step {
		days = append(days, strconv.Itoa(day%daysInWeek))
	}

	return strings.Join(days, ",")
}
