package conf

import (
	"regexp"
	"strings"
)

const (
	// HomeVariable names Doris's home directory, from which a relative path starts.
	HomeVariable = "DORIS_HOME"

	// unknownValue replaces a reference whose value only the running container knows.
	unknownValue = "$?"

	// These two limit variables that are defined by other variables, or by themselves.
	maxVariableDepth = 16
	maxValueLength   = 16 * maxPathLength
)

// Env holds the environment variables that a node has before its conf file is read. For a value that differs
// between the pods, but never changes for one pod, use PerPod.
type Env map[string]string

// PerPod returns the value for a variable that each pod has for itself. It is the form in which a container's
// command refers to a variable, so Kubernetes fills it in.
func PerPod(name string) string {
	return "$(" + name + ")"
}

// referencePattern matches ${NAME} and $NAME. It also matches any other $ and a backquote, which begin a command
// that the shell of a start script would run.
var referencePattern = regexp.MustCompile("\\$\\{[^}]*\\}|\\$\\w+|[$`]")

// isShellVariable reports whether the start scripts export a key of the conf file as an environment variable.
func isShellVariable(key string) bool {
	return key == strings.ToUpper(key)
}

// expand replaces the variables in a setting with their values. If the result would be longer than maxValueLength,
// it is cut off one byte after that, so that the caller can tell.
func (f File) expand(text string, env Env) string {
	e := expander{file: f, env: env, known: map[string]string{}}

	return e.expand(text, 0)
}

// expander expands variables as Doris does. Doris takes them from its environment, to which the start scripts have
// added the upper-case keys of the conf file.
type expander struct {
	file File
	env  Env
	// known caches the expanded values of the file's keys.
	known map[string]string
}

// expand replaces the variables in a text. depth is 0 for a setting, and higher for the value of a variable.
func (e expander) expand(text string, depth int) string {
	insertedBytes := 0

	expanded := referencePattern.ReplaceAllStringFunc(text, func(reference string) string {
		// The result is too long already. Going on could only use up memory.
		if insertedBytes > maxValueLength {
			return ""
		}

		value := e.valueOfReference(reference, depth)
		insertedBytes += len(value)

		return value
	})

	if len(expanded) > maxValueLength {
		return expanded[:maxValueLength+1]
	}

	return expanded
}

// valueOfReference returns the value of one match of referencePattern.
func (e expander) valueOfReference(reference string, depth int) string {
	name := strings.Trim(reference, "${}")

	hasBraces := strings.HasPrefix(reference, "${")
	isReadByShell := depth > 0

	_, isInFile := e.file[name]
	isFromPod := !isInFile && name != HomeVariable

	// No shell reads Doris's own settings, so a variable of the pod needs braces there.
	if isFromPod && !hasBraces && !isReadByShell {
		return unknownValue
	}

	return e.valueOf(name, depth)
}

// valueOf returns the value that a variable has once the start script has read the file.
func (e expander) valueOf(name string, depth int) string {
	if value, cached := e.known[name]; cached {
		return value
	}

	inherited, isInEnv := e.env[name]
	if !isInEnv {
		inherited = unknownValue
	}

	text, isInFile := e.file[name]
	isSetByFile := isInFile && isShellVariable(name) && name != HomeVariable

	if !isSetByFile {
		return inherited
	}

	if depth >= maxVariableDepth {
		return unknownValue
	}

	// A key that refers to itself, as in PATH=$PATH:/bin, means the value from the environment.
	e.known[name] = inherited
	value := e.expand(text, depth+1)
	e.known[name] = value

	return value
}
