package store

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// CleanPrefix converts a folder, as a user typed it, to the form of Location.Prefix. It keeps "..", which
// CheckPrefix refuses.
func CleanPrefix(prefix string) string {
	var names []string

	for name := range strings.SplitSeq(strings.TrimSpace(prefix), "/") {
		if name != "" && name != "." {
			names = append(names, name)
		}
	}

	return strings.Join(names, "/")
}

// CheckPrefix returns an error for a folder that could be outside its container.
func CheckPrefix(prefix string) error {
	names := strings.Split(CleanPrefix(prefix), "/")
	if slices.Contains(names, "..") {
		return fmt.Errorf(
			`the prefix %q must not contain "..": give the folder's path from the top of the container`, prefix)
	}

	return nil
}

// CheckKey returns an error for a key that could be outside its Bucket.
func CheckKey(key string) error {
	if !fs.ValidPath(key) || key == "." {
		return fmt.Errorf("%q cannot name an object", key)
	}

	return nil
}
