package restore

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// looseTime is a date, then perhaps a clock and a zone, which Go's own form follows with a name.
	looseTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[T_ ] *(\d\d?:\d\d)(:\d\d(?:[.,]\d+)?)?)? *(?:Z|UTC|GMT|([+-]\d\d):?(\d\d)?(?: [A-Z]+)?)?$`)
	unixTime  = regexp.MustCompile(`^@?(\d{10})$`)
)

// ParseTime reads RFC 3339, the forms near it, and the Unix seconds in a snapshot's name. A time
// without a zone is in UTC.
func ParseTime(text string) (time.Time, error) {
	plain := strings.ToUpper(strings.TrimSpace(text))
	if parts := unixTime.FindStringSubmatch(plain); parts != nil {
		seconds, err := strconv.ParseInt(parts[1], 10, 64)
		return time.Unix(seconds, 0).UTC(), err
	}

	if parts := looseTime.FindStringSubmatch(plain); parts != nil {
		for i, absent := range []string{2: "00:00", 3: ":00", 4: "+00", 5: "00"} {
			if parts[i] == "" {
				parts[i] = absent
			}
		}

		if when, err := time.Parse(time.RFC3339, parts[1]+"T"+parts[2]+parts[3]+parts[4]+":"+parts[5]); err == nil {
			return when.UTC(), nil
		}
	}

	return time.Time{}, fmt.Errorf("%q is not a time; write it like 2026-01-02T15:04:05Z", text)
}

func formatTime(when time.Time) string { return when.UTC().Format(time.RFC3339Nano) }
