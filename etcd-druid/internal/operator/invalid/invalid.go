// Package invalid describes the mistakes that the operator finds in a resource's spec, in the same way for every kind.
// It belongs to the etcd-druid program, and does no I/O.
package invalid

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Reason is the condition reason for a spec that the operator refuses.
const Reason = "InvalidSpec"

// Field returns an error about one field. It never quotes the field's value, which may be secret or very long.
func Field(at *field.Path, format string, args ...any) *field.Error {
	return field.Invalid(at, field.OmitValueType{}, fmt.Sprintf(format, args...))
}

// Sentence returns one problem as "path: what is wrong".
func Sentence(problem *field.Error) string {
	return problem.Field + ": " + problem.Detail
}

// Describe joins the problems into one message.
func Describe(problems field.ErrorList) string {
	sentences := make([]string, len(problems))
	for i, problem := range problems {
		sentences[i] = Sentence(problem)
	}

	return strings.Join(sentences, ". ")
}

// WithoutNotFound drops the problems that say an object does not exist. The render command needs this, because a
// file does not have to contain the Secrets that it refers to.
func WithoutNotFound(problems field.ErrorList) field.ErrorList {
	return slices.DeleteFunc(slices.Clone(problems), func(problem *field.Error) bool {
		return problem.Type == field.ErrorTypeNotFound
	})
}
