package restore

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The parts of a time, in upper case.
const (
	datePattern = `(\d{4}-\d\d-\d\d)`
	// clockPattern captures the hours and minutes, and then the seconds with their colon.
	clockPattern = `[T_ ] *(\d\d?:\d\d)(:\d\d(?:[.,]\d+)?)?`
	// zonePattern captures the hours and the minutes of an offset. Go prints the zone's name after the offset.
	zonePattern = `Z|UTC|GMT|([+-]\d\d):?(\d\d)?(?: [A-Z]+)?`
)

var (
	dateTimePattern = regexp.MustCompile(`^` + datePattern + `(?:` + clockPattern + `)? *(?:` + zonePattern + `)?$`)
	unixTimePattern = regexp.MustCompile(`^@?(\d{10})$`)
)

// ParseTime parses RFC 3339, forms that are close to it, and the Unix seconds that a snapshot's name has. A time
// without a zone is in UTC.
func ParseTime(text string) (time.Time, error) {
	normalized := strings.ToUpper(strings.TrimSpace(text))

	if when, ok := parseUnixTime(normalized); ok {
		return when.UTC(), nil
	}

	if when, ok := parseDateTime(normalized); ok {
		return when.UTC(), nil
	}

	return time.Time{}, fmt.Errorf("%q is not a time; write it like 2026-01-02T15:04:05Z", text)
}

func parseUnixTime(text string) (time.Time, bool) {
	groups := unixTimePattern.FindStringSubmatch(text)
	if groups == nil {
		return time.Time{}, false
	}

	seconds, err := strconv.ParseInt(groups[1], 10, 64)
	if err != nil {
		return time.Time{}, false
	}

	return time.Unix(seconds, 0), true
}

// parseDateTime fills in the parts that were left out, and parses the result as RFC 3339.
func parseDateTime(text string) (time.Time, bool) {
	groups := dateTimePattern.FindStringSubmatch(text)
	if groups == nil {
		return time.Time{}, false
	}

	date := groups[1]
	hoursAndMinutes := cmp.Or(groups[2], "00:00")
	seconds := cmp.Or(groups[3], ":00")
	offsetHours := cmp.Or(groups[4], "+00")
	offsetMinutes := cmp.Or(groups[5], "00")

	when, err := time.Parse(time.RFC3339, date+"T"+hoursAndMinutes+seconds+offsetHours+":"+offsetMinutes)
	if err != nil {
		return time.Time{}, false
	}

	return when, true
}

func formatTime(when time.Time) string {
	return when.UTC().Format(time.RFC3339Nano)
}
