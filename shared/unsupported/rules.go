package unsupported

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/quartet-operators/quartet/shared/convert"
)

// Rule names a field that has no effect.
type Rule struct {
	// Path leads from the resource to the field, as in "spec.backup.tls". A list on the way stands for each of its
	// items, and the name "*" for any field.
	Path string
	// Reason completes the sentence "unsupported, since ...".
	Reason string
	// Harmless are values that ask for what happens anyway.
	Harmless []string
}

// Find returns the fields of a resource that the rules name, in the order of the rules. A field counts as set if it
// is in the resource's JSON, and is not null.
func Find(resource any, rules []Rule) Fields {
	// Unlike encoding/json, this decoder keeps a whole number whole, as Harmless spells it.
	var content map[string]any
	if err := utiljson.Unmarshal(convert.Must[json.RawMessage](resource), &content); err != nil {
		panic(fmt.Sprintf("%T is not a resource: %v", resource, err))
	}

	var fields Fields
	for _, rule := range rules {
		rule.search(&fields, "", content, strings.Split(rule.Path, "."))
	}

	return fields
}

// search follows the remaining names from a value, which is at the given path.
func (r Rule) search(fields *Fields, path string, value any, remaining []string) {
	if len(remaining) == 0 {
		if value != nil && !slices.Contains(r.Harmless, fmt.Sprint(value)) {
			fields.Add(strings.TrimPrefix(path, "."), r.Reason)
		}

		return
	}

	switch value := value.(type) {
	case []any:
		for i, item := range value {
			r.search(fields, fmt.Sprintf("%s[%d]", path, i), item, remaining)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if remaining[0] == name || remaining[0] == "*" {
				r.search(fields, path+"."+name, value[name], remaining[1:])
			}
		}
	}
}
