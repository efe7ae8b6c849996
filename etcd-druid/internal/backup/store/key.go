package store

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// CleanPrefix gives a folder as people type it the form of Location.Prefix. It keeps "..", which
// CheckPrefix refuses.
func CleanPrefix(prefix string) string {
	names := strings.Split(strings.TrimSpace(prefix), "/")
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "." }), "/")
}

// CheckPrefix refuses a folder that could lie outside its container.
func CheckPrefix(prefix string) error {
	if slices.Contains(strings.Split(CleanPrefix(prefix), "/"), "..") {
		return fmt.Errorf(`the prefix %q must not contain "..": give the folder's path from the top of the container`, prefix)
	}

	return nil
}

// CheckKey refuses a key that could lie outside its Bucket.
func CheckKey(key string) error {
	if !fs.ValidPath(key) || key == "." {
		return fmt.Errorf("%q cannot name an object", key)
	}

	return nil
}
