// Package conf reads fe.conf, be.conf and their like. Its errors quote no value, since a conf file may hold
// passwords.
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

// MaxSize is the most that a ConfigMap holds.
const MaxSize = 1 << 20

// File is a conf file's settings. A nil one has none.
type File map[string]string

// Parse takes the last of a repeated key, and skips lines that set nothing, as Doris does.
func Parse(text []byte) (File, error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("it has more than %d bytes", MaxSize)
	}

	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is binary or UTF-16; save it as UTF-8")
	}

	file := File{}
	var joined strings.Builder
	lines := strings.FieldsFunc(strings.TrimPrefix(string(text), "\ufeff"), func(r rune) bool { return r == '\n' || r == '\r' })
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "!") {
			line = ""
		}

		line, continued := strings.CutSuffix(line, `\`)
		joined.WriteString(line)

		if continued && i < len(lines)-1 {
			continue
		}

		key, value, found := strings.Cut(joined.String(), "=")
		key = strings.TrimSpace(strings.TrimPrefix(key, "export "))
		if found && key != "" {
			file[key] = unquote(strings.TrimSpace(value))
		}

		joined.Reset()
	}

	return file, nil
}

// unquote also drops a comment, which starts at a # that follows a space or the closing quote.
func unquote(value string) string {
	if value != "" && (value[0] == '"' || value[0] == '\'') {
		inside, rest, closed := strings.Cut(value[1:], value[:1])
		rest = strings.TrimSpace(rest)
		if closed && (rest == "" || rest[0] == '#') {
			return inside
		}
	}

	for i := 1; i < len(value); i++ {
		if value[i] == '#' && (value[i-1] == ' ' || value[i-1] == '\t') {
			return strings.TrimSpace(value[:i])
		}
	}

	return value
}

// Bool is false unless the key is set to true.
func (f File) Bool(key string) bool { return strings.EqualFold(f[key], "true") }

// Number returns otherwise if the key is not set.
func (f File) Number(key string, otherwise, least, most int32) (int32, error) {
	if f[key] == "" {
		return otherwise, nil
	}

	number, err := strconv.ParseInt(f[key], 10, 32)
	if err != nil || int32(number) < least || int32(number) > most {
		return 0, fmt.Errorf("%s must be a whole number from %d to %d", key, least, most)
	}

	return int32(number), nil
}

// Off is the value of a port that is not opened.
const Off = -1

// Port may be Off only if it is by default.
func (f File) Port(key string, otherwise int32) (int32, error) {
	if otherwise == Off && f[key] == strconv.Itoa(Off) {
		return Off, nil
	}

	return f.Number(key, otherwise, 1, math.MaxUint16)
}

// Hash changes with the settings, and not with comments, spacing or order.
func (f File) Hash() string {
	sum := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(f)) {
		_, _ = fmt.Fprintf(sum, "%q=%q\n", key, f[key])
	}

	return fmt.Sprintf("%.8x", sum.Sum(nil))
}
