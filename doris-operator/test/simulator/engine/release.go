package engine

import (
	"cmp"
	"regexp"
)

// Release is a period of Doris's master branch, named after the release that is nearest to it. They sort by age.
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

// ReleaseVariable, in a container's environment, chooses its Release.
const ReleaseVariable = "SIMULATED_RELEASE"

var releaseInTag = regexp.MustCompile(`[:-](2\.1|3\.0|4\.0)\.\d`)

// releaseOf goes by the variable, then by the image's tag, and then by the Settings.
func (s *Sim) releaseOf(p *process) Release {
	var tagged Release
	if match := releaseInTag.FindStringSubmatch(p.Image); match != nil {
		tagged = Release(match[1])
	}

	return cmp.Or(Release(p.Env[ReleaseVariable]), tagged, s.Release, Release40)
}
