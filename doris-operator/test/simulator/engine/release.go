package engine

import "regexp"

// Release is Doris's master branch at one date, named after the nearest release. Older releases sort first.
type Release string

// The values of Release.
const (
	// Release21 is March 2024. Its entry points are those in the docker folder of Apache's operator.
	Release21 Release = "2.1"
	// Release30 is November 2024.
	Release30 Release = "3.0"
	// Release40 is January 2026.
	Release40 Release = "4.0"
)

// ReleaseVariable is the environment variable that chooses a container's Release.
const ReleaseVariable = "SIMULATED_RELEASE"

var releaseInImageTag = regexp.MustCompile(`[:-](2\.1|3\.0|4\.0)\.\d`)

// releaseOf returns the release that a process simulates.
func (s *Sim) releaseOf(proc *process) Release {
	if release := proc.Env[ReleaseVariable]; release != "" {
		return Release(release)
	}

	if match := releaseInImageTag.FindStringSubmatch(proc.Image); match != nil {
		return Release(match[1])
	}

	if s.Release != "" {
		return s.Release
	}

	return Release40
}
