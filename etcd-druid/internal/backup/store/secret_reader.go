package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// byteOrderMark is what some editors put at the start of a file.
const byteOrderMark = "\ufeff"

// secretReader reads a Secret's values by key, ignoring the case of the key. Its methods return no errors. They
// collect problems instead, so that a user learns of all of them at once. A problem must never quote a value.
//
// Where a method takes several keys, they are alternatives. It reads the first that is set, and a problem
// names the first of the list.
type secretReader struct {
	// values has its keys in lower case.
	values   map[string]string
	problems []string
}

func newSecretReader(data map[string][]byte) *secretReader {
	values := map[string]string{}

	// The keys are sorted so that, of two that differ only in case, the same one always wins.
	for _, key := range slices.Sorted(maps.Keys(data)) {
		values[strings.ToLower(key)] = string(data[key])
	}

	return &secretReader{values: values}
}

func (r *secretReader) addProblem(format string, args ...any) {
	r.problems = append(r.problems, fmt.Sprintf(format, args...))
}

func (r *secretReader) addMissing(key string) {
	r.addProblem("the key %s is missing or empty; add it", key)
}

// require reports the key as missing if the value is empty.
func (r *secretReader) require(key, value string) {
	if value == "" {
		r.addMissing(key)
	}
}

// err returns all the problems as one error, or nil if there are none.
func (r *secretReader) err() error {
	if len(r.problems) == 0 {
		return nil
	}

	return errors.New(strings.Join(r.problems, "; and "))
}

// jsonKey returns the key that ends in .json, or "" if there is none. More than one is a problem.
func (r *secretReader) jsonKey() string {
	var keys []string

	for _, key := range slices.Sorted(maps.Keys(r.values)) {
		if strings.HasSuffix(key, ".json") {
			keys = append(keys, key)
		}
	}

	if len(keys) == 0 {
		return ""
	}

	if len(keys) > 1 {
		r.addProblem("the keys %s all end in .json; keep one", strings.Join(keys, ", "))
	}

	return keys[0]
}

// expandJSONKey treats each field of the object in the *.json key as a key of the Secret.
func (r *secretReader) expandJSONKey() {
	key := r.jsonKey()
	if key == "" {
		return
	}

	var fields map[string]any
	if err := json.Unmarshal([]byte(r.text(key)), &fields); err != nil {
		r.addProblem("the key %s must hold a JSON object", key)
	}

	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if value := fields[field]; value != nil {
			r.values[strings.ToLower(field)] = fmt.Sprint(value)
		}
	}
}

// raw returns a value exactly as it is stored.
func (r *secretReader) raw(key string) string {
	return r.values[strings.ToLower(key)]
}

// text returns a value without the byte order mark and the white space that editors and echo add.
func (r *secretReader) text(keys ...string) string {
	for _, key := range keys {
		value := strings.TrimPrefix(r.raw(key), byteOrderMark)
		value = strings.TrimSpace(value)

		if value != "" {
			return value
		}
	}

	return ""
}

// word returns a value that goes into an HTTP header or a host name. It must be printable ASCII without spaces.
func (r *secretReader) word(keys ...string) string {
	value := r.text(keys...)
	if strings.ContainsFunc(value, isInvalidInWord) {
		r.addProblem("the key %s must be one word; check that it was base64-encoded exactly once", keys[0])
	}

	return value
}

func isInvalidInWord(character rune) bool {
	return character <= ' ' || character > '~'
}

// optionalBool returns nil if the key is not set.
func (r *secretReader) optionalBool(key string) *bool {
	text := r.text(key)
	if text == "" {
		return nil
	}

	value, err := strconv.ParseBool(strings.ToLower(text))
	if err != nil {
		r.addProblem("the key %s must be true or false", key)
	}

	return &value
}

func (r *secretReader) isTrue(key string) bool {
	value := r.optionalBool(key)

	return value != nil && *value
}

// endpoint returns a server's URL, or "" if no key is set. A value without a scheme gets defaultScheme.
func (r *secretReader) endpoint(defaultScheme string, keys ...string) string {
	value := r.text(keys...)
	if value == "" {
		return ""
	}

	if !strings.Contains(value, "://") {
		value = defaultScheme + "://" + value
	}

	cleaned, err := CleanEndpoint(value)
	if err != nil {
		r.addProblem("the key %s %v", keys[0], err)

		// An empty result would be reported again, as a missing key.
		return value
	}

	return cleaned
}
