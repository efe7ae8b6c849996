package conf

import (
	"regexp"
	"strings"
)

const (
	// HomeVariable is what a relative path starts from.
	HomeVariable = "DORIS_HOME"

	// unknown stands in for what only the running container can tell.
	unknown = "$?"

	// These bound variables that are defined by others, or by themselves.
	deepestVariable = 16
	longestValue    = 16 * longestPath
)

// Env holds the variables that a node has before its conf file is read. A value that differs between the pods, and
// stays the same for each, is given as PerPod.
type Env map[string]string

// PerPod is how Kubernetes refers to a variable in a container's command.
func PerPod(name string) string { return "$(" + name + ")" }

// reference also matches the start of a command, which a start script's shell would run.
var reference = regexp.MustCompile("\\$\\{[^}]*\\}|\\$\\w+|[$`]")

// expansion fills in variables. Doris takes them from its environment, to which the start scripts have added the
// file's upper-case keys.
type expansion struct {
	file File
	env  Env
	// values are those of the file's keys, as far as they have been needed.
	values map[string]string
}

// expand returns more than longestValue bytes if the result is too long.
func (f File) expand(text string, env Env) string {
	return expansion{file: f, env: env, values: map[string]string{}}.of(text, 0)
}

func (e expansion) of(text string, depth int) string {
	var length int

	expanded := reference.ReplaceAllStringFunc(text, func(match string) string {
		if length > longestValue {
			return ""
		}

		value := unknown
		if name := strings.Trim(match, "${}"); e.isFilledIn(match, name, depth) {
			value = e.valueOf(name, depth)
		}

		length += len(value)

		return value
	})

	return expanded[:min(len(expanded), longestValue+1)]
}

// isFilledIn is false of a pod's variable without braces in a setting of Doris's own, which no shell reads.
func (e expansion) isFilledIn(match, name string, depth int) bool {
	_, isInFile := e.file[name]

	return strings.HasPrefix(match, "${") || depth > 0 || isInFile || name == HomeVariable
}

func (e expansion) valueOf(name string, depth int) string {
	if value, found := e.values[name]; found {
		return value
	}

	inherited, found := e.env[name]
	if !found {
		inherited = unknown
	}

	text, isSet := e.file[name]
	if !isSet || name != strings.ToUpper(name) || name == HomeVariable {
		return inherited
	}

	if depth >= deepestVariable {
		return unknown
	}

	// A key that refers to itself means the value from before the file.
	e.values[name] = inherited
	e.values[name] = e.of(text, depth+1)

	return e.values[name]
}
