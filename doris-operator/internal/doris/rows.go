package doris

import (
	"fmt"
	"strconv"
	"strings"
)

// row is one row of a result, by column name. Columns are never read by position, because they differ between
// releases. NULL is the empty string.
type row map[string]string

func (r row) isTrue(column string) bool {
	return strings.EqualFold(r[column], "true")
}

func (r row) number(column string) (int64, error) {
	value, err := strconv.ParseInt(strings.TrimSpace(r[column]), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("column %s holds %q, which is not a number", column, r[column])
	}

	return value, nil
}

// bytesPerUnit holds the units in which Doris shows sizes. They are powers of two.
var bytesPerUnit = map[string]float64{
	"KB": 1 << 10,
	"MB": 1 << 20,
	"GB": 1 << 30,
	"TB": 1 << 40,
	"PB": 1 << 50,
}

// parseSize returns the bytes in a size such as "10.505 GB". It returns zero if the text holds no number.
func parseSize(text string) int64 {
	number, unit, _ := strings.Cut(strings.TrimSpace(text), " ")

	value, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return 0
	}

	if factor, known := bytesPerUnit[strings.TrimSpace(unit)]; known {
		value *= factor
	}

	return int64(value)
}
