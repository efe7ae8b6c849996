package guard

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// RoleFile, below an FE's meta_dir, is what the image's entry point tells an empty FE by.
const RoleFile = "image/ROLE"

// Command is the arguments of `run`.
type Command struct {
	MetaDir    string
	EntryPoint []string
}

// ParseCommand reads what follows `run`.
func ParseCommand(args []string) (Command, error) {
	if len(args) < 4 || args[0] != "--meta-dir" || !path.IsAbs(args[1]) || args[2] != "--" {
		return Command{}, errors.New(
			"run takes --meta-dir DIR -- ENTRYPOINT [ARGUMENT...], where DIR is an absolute path")
	}

	return Command{MetaDir: args[1], EntryPoint: args[3:]}, nil
}

// Plan is what to do before the entry point runs.
type Plan struct {
	// SetAside is the name of the dropped FE whose metadata this is, if it is one's.
	SetAside string
	// Watch is true of an empty FE, whose entry point may come to found a cluster.
	Watch bool
}

// Decide takes the contents of RoleFile, which is nil if there is none, and of DroppedFile.
func Decide(role *string, dropped string) Plan {
	if role == nil {
		return Plan{Watch: true}
	}

	if name := memberName(*role); slices.Contains(strings.Fields(dropped), name) {
		return Plan{SetAside: name, Watch: true}
	}

	return Plan{}
}

// memberName reads a Java properties file, which escapes the colons of an IPv6 address.
func memberName(role string) string {
	for line := range strings.Lines(role) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "name" {
			return strings.ReplaceAll(strings.TrimSpace(value), `\`, "")
		}
	}

	return ""
}

// Verdict is on one process that an empty FE's entry point has started.
type Verdict int

// The values of Verdict.
const (
	Unrelated Verdict = iota
	Joins
	Founds
	Forbidden
)

// Judge is for a classic FE. It takes a process's command line, and the contents of FoundFile at that moment.
// It is the launch that counts, since a master that was there a moment ago may be gone when the entry point
// looks for it.
func Judge(command []string, found string) Verdict {
	switch {
	case !launchesFE(command):
		return Unrelated
	case slices.ContainsFunc(command, namesHelper):
		return Joins
	case mayFound(found):
		return Founds
	}

	return Forbidden
}

func mayFound(found string) bool { return strings.TrimSpace(found) == "true" }

// launchesFE is false of a program that merely has the script's path as an argument, as its own dirname does.
func launchesFE(command []string) bool {
	if len(command) > 1 && slices.Contains([]string{"bash", "sh"}, path.Base(command[0])) {
		command = command[1:]
	}

	return len(command) > 0 && path.Base(command[0]) == "start_fe.sh" || slices.Contains(command, "org.apache.doris.DorisFE")
}

// namesHelper accepts the script's spelling and the JVM's.
func namesHelper(argument string) bool {
	return argument == "--helper" || argument == "-helper" || strings.HasPrefix(argument, "--helper=")
}
