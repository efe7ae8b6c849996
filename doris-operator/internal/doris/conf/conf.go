package conf

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	// MaxSize is the size of the largest file that Parse accepts, in bytes. A ConfigMap holds no more.
	MaxSize = 1 << 20

	// Off is the value of a port that Doris does not open.
	Off = -1

	byteOrderMark = "\ufeff"
)

// File holds the settings of a conf file, by key. A nil File has no settings.
type File map[string]string

// Parse reads a conf file. Like Doris, it takes the last value of a repeated key, and skips lines that set nothing.
func Parse(text []byte) (File, error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("it has more than %d bytes", MaxSize)
	}

	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is binary or UTF-16; save it as UTF-8")
	}

	file := File{}

	for _, line := range logicalLines(string(text)) {
		key, value, isSetting := strings.Cut(line, "=")

		// The start scripts also read the file, so it may hold lines such as `export JAVA_HOME=/jdk`.
		key = strings.TrimSpace(strings.TrimPrefix(key, "export "))

		if isSetting && key != "" {
			file[key] = parseValue(strings.TrimSpace(value))
		}
	}

	return file, nil
}

// logicalLines splits a file into lines. It empties comment lines, and joins a line that ends in a backslash with
// the next one.
func logicalLines(text string) []string {
	text = strings.TrimPrefix(text, byteOrderMark)
	isLineBreak := func(r rune) bool { return r == '\n' || r == '\r' }

	var lines []string
	var current strings.Builder

	for line := range strings.FieldsFuncSeq(text, isLineBreak) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "!") {
			line = ""
		}

		line, continues := strings.CutSuffix(line, `\`)
		current.WriteString(line)

		if !continues {
			lines = append(lines, current.String())
			current.Reset()
		}
	}

	// The last line of the file may have ended in a backslash.
	return append(lines, current.String())
}

// parseValue removes the quotes around a value, and a comment after it.
func parseValue(value string) string {
	if inside, quoted := unquote(value); quoted {
		return inside
	}

	// A # starts a comment only after a space or a tab. Anywhere else it is part of the value.
	for i := 1; i < len(value); i++ {
		followsSpace := value[i-1] == ' ' || value[i-1] == '\t'
		if value[i] == '#' && followsSpace {
			return strings.TrimSpace(value[:i])
		}
	}

	return value
}

// unquote returns the text between a value's quotes. It returns false unless the whole value is quoted, apart from
// a comment at its end.
func unquote(value string) (string, bool) {
	if !strings.HasPrefix(value, `"`) && !strings.HasPrefix(value, `'`) {
		return "", false
	}

	quote := value[:1]

	inside, rest, closed := strings.Cut(value[1:], quote)
	if !closed {
		return "", false
	}

	rest = strings.TrimSpace(rest)
	if rest != "" && !strings.HasPrefix(rest, "#") {
		return "", false
	}

	return inside, true
}

// Bool reports whether the key is set to true.
func (f File) Bool(key string) bool {
	return strings.EqualFold(f[key], "true")
}

// Number returns the value of a key, or defaultValue if the key is not set. A value that is set must be a whole
// number from minimum to maximum.
func (f File) Number(key string, defaultValue, minimum, maximum int32) (int32, error) {
	if f[key] == "" {
		return defaultValue, nil
	}

	parsed, err := strconv.ParseInt(f[key], 10, 32)
	number := int32(parsed)
	inRange := minimum <= number && number <= maximum

	if err != nil || !inRange {
		return 0, fmt.Errorf("%s must be a whole number from %d to %d", key, minimum, maximum)
	}

	return number, nil
}

// Port returns the port that a key sets, or defaultPort. A port may be set to Off only if that is its default.
func (f File) Port(key string, defaultPort int32) (int32, error) {
	if defaultPort == Off && f[key] == strconv.Itoa(Off) {
		return Off, nil
	}

	return f.Number(key, defaultPort, 1, math.MaxUint16)
}

// Hash returns a digest of the settings. Comments, spacing and the order of the keys do not change it.
//
// Pods are restarted when the digest changes, so the way in which it is computed must stay the same.
func (f File) Hash() string {
	sum := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(f)) {
		_, _ = fmt.Fprintf(sum, "%q=%q\n", key, f[key])
	}

	return fmt.Sprintf("%.8x", sum.Sum(nil))
}
