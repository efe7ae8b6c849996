package ceph

import (
	"fmt"
	"regexp"
)

var plainNamePattern = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`)

// CheckNames refuses a name that a command or a cap could read as an option, a path or several words. Tenants name
// their own images and subvolumes, so check the names that Ceph lists too.
func CheckNames(names ...string) error {
	for _, name := range names {
		if !plainNamePattern.MatchString(name) {
			return fmt.Errorf("%.60q is not a plain name of letters, digits, dots, hyphens and underscores", name)
		}
	}

	return nil
}

func (l Location) checkNames() error {
	if l.IsBlock() {
		return CheckNames(l.Name, l.Pool)
	}

	return CheckNames(l.Name, l.Pool, l.FileSystem)
}
