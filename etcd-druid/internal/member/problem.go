package member

import (
	"regexp"
	"strings"
)

// RemovalNotice is a part of the Problem of a member that its cluster has removed. The words are etcd's.
const RemovalNotice = "the member has been permanently removed from the cluster"

// RepeatedRestore is the message for a restore task that is refused because it has been carried out before.
const RepeatedRestore = "a task of this name has restored the cluster to that point before. " +
	"To do it again, and lose what has been written since, use another name"

// Shorten turns a problem into one line that fits in a condition. It keeps the given number of characters at each end,
// because the cause of a Go error comes last.
func Shorten(problem string, keep int) string {
	oneLine := strings.Join(strings.Fields(problem), " ")

	characters := []rune(oneLine)
	if len(characters) <= 2*keep {
		return string(characters)
	}

	start := string(characters[:keep])
	end := string(characters[len(characters)-keep:])

	return start + " … " + end
}

var numbers = regexp.MustCompile(`0x[0-9a-f]+|\d+`)

// SameProblem reports whether two problems differ at most in their numbers, such as ports, indexes and addresses.
func SameProblem(a, b string) bool {
	return numbers.ReplaceAllString(a, "") == numbers.ReplaceAllString(b, "")
}
