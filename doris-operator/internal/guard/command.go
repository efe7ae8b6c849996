package guard

import (
	"errors"
	"path"
)

var errUsage = errors.New("run takes --meta-dir DIR -- ENTRYPOINT [ARGUMENT...], where DIR is an absolute path")

// Command holds the arguments of `doris-guard run`.
type Command struct {
	// MetaDir is the FE's meta_dir.
	MetaDir string
	// EntryPoint is the image's entry point, followed by its arguments.
	EntryPoint []string
}

// ParseCommand reads the arguments after `run`, which are: --meta-dir DIR -- ENTRYPOINT [ARGUMENT...].
func ParseCommand(args []string) (Command, error) {
	if len(args) < 4 {
		return Command{}, errUsage
	}

	if args[0] != "--meta-dir" || args[2] != "--" {
		return Command{}, errUsage
	}

	command := Command{MetaDir: args[1], EntryPoint: args[3:]}
	if !path.IsAbs(command.MetaDir) {
		return Command{}, errUsage
	}

	return command, nil
}

// IsDisaggregated reports whether the entry point is that of a disaggregated FE. If such an FE is empty, it needs
// Guard.AwaitAdmission. A classic one needs Guard.Watch.
func (c Command) IsDisaggregated() bool {
	return path.Base(c.EntryPoint[0]) == "fe_disaggregated_entrypoint.sh"
}
