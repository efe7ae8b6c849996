package member

import (
	"regexp"
	"strings"
)

// RemovalNotice is in the Problem of a member that its cluster has removed.
const RemovalNotice = "the member has been permanently removed from the cluster"

// RepeatedRestore is why a restore task is not carried out a second time.
const RepeatedRestore = "a task of this name has restored the cluster to that point before. " +
	"To do it again, and lose what has been written since, use another name"

// Shorten makes one line that fits in a condition. It keeps so many characters of each end, since Go
// puts an error's cause last.
func Shorten(problem string, keep int) string {
	text := []rune(strings.Join(strings.Fields(problem), " "))
	if len(text) <= 2*keep {
		return string(text)
	}

	return string(text[:keep]) + " … " + string(text[len(text)-keep:])
}

var numbers = regexp.MustCompile(`0x[0-9a-f]+|\d+`)

// SameProblem reports whether two differ only in their numbers: ports, indexes and addresses.
func SameProblem(a, b string) bool {
	return numbers.ReplaceAllString(a, "") == numbers.ReplaceAllString(b, "")
}
