package member

import (
	"fmt"
	"strconv"
	"strings"
)

// minorBits is how many bits a minor version may need. ParseVersion treats a minor version above 1023 as unknown.
const minorBits = 10

// Version is a release of etcd 3. The zero value is an unknown release.
type Version struct {
	Minor int
	Patch int
}

// ParseVersion reads the version that etcd reports, or an image tag such as v3.6.4-arm64. It returns the zero value
// for a text that is not a version of etcd 3.
func ParseVersion(text string) Version {
	text = strings.TrimPrefix(text, "v")
	if suffix := strings.IndexAny(text, "-_+"); suffix >= 0 {
		text = text[:suffix]
	}

	afterMajor, isEtcd3 := strings.CutPrefix(text, "3.")
	if !isEtcd3 {
		return Version{}
	}

	minorText, patchText, _ := strings.Cut(afterMajor, ".")

	minor, err := strconv.ParseUint(minorText, 10, minorBits)
	if err != nil {
		return Version{}
	}

	// A tag such as v3.6 has no patch number, which counts as 0.
	patch, _ := strconv.Atoi(patchText)

	return Version{Minor: int(minor), Patch: patch}
}

// Known reports whether at least the minor version is known.
func (v Version) Known() bool {
	return v.Minor != 0
}

func (v Version) String() string {
	return fmt.Sprintf("3.%d.%d", v.Minor, v.Patch)
}

// Compare returns a negative number if v is older than the other version, a positive number if it is newer, and zero
// if they are the same.
func (v Version) Compare(other Version) int {
	if v.Minor != other.Minor {
		return v.Minor - other.Minor
	}

	return v.Patch - other.Patch
}
