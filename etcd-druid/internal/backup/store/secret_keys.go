package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// keys reads a Secret's values by name, in any case, and collects what is wrong with them. No problem
// quotes a value.
type keys struct {
	values   map[string]string
	problems []string
}

func newKeys(data map[string][]byte) *keys {
	k := &keys{values: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(data)) {
		k.values[strings.ToLower(name)] = string(data[name])
	}

	return k
}

func (k *keys) complain(format string, args ...any) {
	k.problems = append(k.problems, fmt.Sprintf(format, args...))
}

// document returns the name of the one key that ends in .json, if there is one.
func (k *keys) document() string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(k.values)), func(name string) bool { return !strings.HasSuffix(name, ".json") })
	if len(names) > 1 {
		k.complain("the keys %s all end in .json; keep one", strings.Join(names, ", "))
	}

	return cmp.Or(names...)
}

// unfold makes the fields of the *.json key count as keys.
func (k *keys) unfold() {
	name := k.document()
	if name == "" {
		return
	}

	var fields map[string]any
	if json.Unmarshal([]byte(k.text(name)), &fields) != nil {
		k.complain("the key %s must hold a JSON object", name)
	}

	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if fields[field] != nil {
			k.values[strings.ToLower(field)] = fmt.Sprint(fields[field])
		}
	}
}

func (k *keys) raw(name string) string { return k.values[strings.ToLower(name)] }

// text is the first of the keys that is set, less what editors and echo add.
func (k *keys) text(names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(strings.TrimPrefix(k.raw(name), "\ufeff")); value != "" {
			return value
		}
	}

	return ""
}

// word is a value that goes into a header or a host name.
func (k *keys) word(names ...string) string {
	value := k.text(names...)
	if strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		k.complain("the key %s must be one word; check that it was base64-encoded exactly once", names[0])
	}

	return value
}

func (k *keys) require(name, value string) string {
	if value == "" {
		k.complain("the key %s is missing or empty; add it", name)
	}

	return value
}

// flag is nil if the key is not set.
func (k *keys) flag(name string) *bool {
	if k.text(name) == "" {
		return nil
	}

	value, err := strconv.ParseBool(strings.ToLower(k.text(name)))
	if err != nil {
		k.complain("the key %s must be true or false", name)
	}

	return &value
}

func (k *keys) isTrue(name string) bool {
	value := k.flag(name)
	return value != nil && *value
}

// endpoint takes a bare host for https, unless plain is set.
func (k *keys) endpoint(plain bool, names ...string) string {
	value := k.text(names...)
	if value == "" {
		return ""
	}

	if plain && !strings.Contains(value, "://") {
		value = "http://" + value
	}

	cleaned, err := CleanEndpoint(value)
	if err != nil {
		k.complain("the key %s %v", names[0], err)
		return value
	}

	return cleaned
}
