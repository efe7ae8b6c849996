package guard

import (
	"path"
	"slices"
	"strings"
)

// Launch classifies one of the processes that the entry point of an empty classic FE has started.
type Launch int

const (
	// NoLaunch is a process that does not start an FE.
	NoLaunch Launch = iota
	// Joining starts an FE that joins an existing cluster.
	Joining
	// AllowedFounding starts an FE that founds a cluster, as the operator has allowed.
	AllowedFounding
	// ForbiddenFounding starts an FE that would found a cluster without permission.
	ForbiddenFounding
)

// ClassifyLaunch says what a process with that command line does. foundFile holds the current contents of
// guardcontract.FoundFile.
//
// The guard has to look at the launch itself. Checking for a master beforehand is not enough, because the master may
// be gone when the entry point looks for it a moment later.
func ClassifyLaunch(commandLine []string, foundFile string) Launch {
	switch {
	case !startsFE(commandLine):
		return NoLaunch
	case slices.ContainsFunc(commandLine, isHelperFlag):
		return Joining
	case allowsFounding(foundFile):
		return AllowedFounding
	default:
		return ForbiddenFounding
	}
}

// startsFE reports whether a command line is that of the FE's start script or of its JVM.
func startsFE(commandLine []string) bool {
	if slices.Contains(commandLine, "org.apache.doris.DorisFE") {
		return true
	}

	// The script's path is also an argument of other programs, such as dirname, so only the program itself counts.
	return programName(commandLine) == "start_fe.sh"
}

// programName returns the file name of the program that a command line runs. For a shell, that is the script.
func programName(commandLine []string) string {
	if len(commandLine) == 0 {
		return ""
	}

	name := path.Base(commandLine[0])
	isShell := name == "bash" || name == "sh"

	if isShell && len(commandLine) > 1 {
		return path.Base(commandLine[1])
	}

	return name
}

// isHelperFlag reports whether an argument names the FE that a new FE joins through. The start script and the JVM
// spell the flag differently.
func isHelperFlag(argument string) bool {
	return argument == "--helper" || argument == "-helper" || strings.HasPrefix(argument, "--helper=")
}
