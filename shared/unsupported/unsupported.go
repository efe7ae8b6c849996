// Package unsupported describes fields that a kind's schema accepts and its operator does not act on.
//
// Ignoring such a field silently is a bug. An operator keeps one list of Rules, finds the fields that a resource
// sets, and returns them from component.Definition.Unsupported. The package does no I/O.
package unsupported

import (
	"fmt"
	"strings"
)

// Field is a setting that has no effect.
type Field struct {
	Path string
	// Reason completes the sentence "unsupported, since ...".
	Reason string
}

// Fields are all such settings of one resource.
type Fields []Field

// Add notes a setting that no Rule can describe.
func (f *Fields) Add(path, reason string) {
	*f = append(*f, Field{Path: path, Reason: reason})
}

// Sentences returns one sentence for each reason, in the order in which the reasons first appear.
func (f Fields) Sentences() []string {
	var reasons []string
	paths := map[string][]string{}

	for _, field := range f {
		if paths[field.Reason] == nil {
			reasons = append(reasons, field.Reason)
		}

		paths[field.Reason] = append(paths[field.Reason], field.Path)
	}

	var sentences []string
	for _, reason := range reasons {
		sentences = append(sentences, fmt.Sprintf("unsupported, since %s: %s", reason, strings.Join(paths[reason], ", ")))
	}

	return sentences
}
