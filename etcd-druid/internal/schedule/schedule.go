// Package schedule reads the cron lines that the CRDs accept. Their times are in UTC.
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

// Schedule says when something is due.
type Schedule struct{ cron cron.Schedule }

// Next returns the first time after the given one.
func (s Schedule) Next(after time.Time) time.Time { return s.cron.Next(after.UTC()) }

// NextAnywhere returns the time by which the schedule has come due again, in whichever time zone it is read.
func (s Schedule) NextAnywhere(after time.Time) (latest time.Time) {
	for offset := -12 * time.Hour; offset <= 14*time.Hour; offset += 15 * time.Minute {
		if next := s.Next(after.Add(offset)).Add(-offset); next.After(latest) {
			latest = next
		}
	}

	// The end of summer time puts an hour in between.
	if latest.Sub(after) > time.Hour {
		return latest.Add(time.Hour)
	}

	return latest
}

// Parse refuses a line that never comes due.
func Parse(line string) (Schedule, error) {
	fields := strings.Fields(line)
	if len(fields) == 5 {
		fields[4] = sundayAsZero(fields[4])
	}

	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return Schedule{}, fmt.Errorf(
			"%w; write a cron line such as '0 */6 * * *', with each range from low to high", err)
	}

	schedule := Schedule{parsed}
	if schedule.Next(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return Schedule{}, errors.New("names a day that no month has; choose another")
	}

	return schedule, nil
}

var (
	weekdays = strings.NewReplacer("mon", "1", "tue", "2", "wed", "3", "thu", "4", "fri", "5", "sat", "6")
	// toSunday matches 7, and ranges that end there.
	toSunday = regexp.MustCompile(`^(?:0?([0-7])-)?0?7(?:/(\d+))?$`)
)

// sundayAsZero rewrites the items that count Sunday as the end of the week, which the library does not.
func sundayAsZero(field string) string {
	items := strings.Split(weekdays.Replace(strings.ToLower(field)), ",")
	for i, item := range items {
		if !strings.HasPrefix(item, "sun") && !strings.HasPrefix(item, "0-") {
			item = strings.Replace(item, "-sun", "-7", 1)
		}

		match := toSunday.FindStringSubmatch(strings.Replace(item, "sun-", "0-", 1))
		if match == nil {
			continue
		}

		first, err := strconv.Atoi(match[1])
		if err != nil {
			first = 7
		}

		step, _ := strconv.Atoi(match[2])
		var days []string
		for day := first; day <= 7; day += max(step, 1) {
			days = append(days, strconv.Itoa(day%7))
		}

		items[i] = strings.Join(days, ",")
	}

	return strings.Join(items, ",")
}
