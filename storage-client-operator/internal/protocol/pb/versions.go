package pb

import "strings"

// Versions are the supported versions of the protocol, newest first.
var Versions = []string{"4.18.0", "4.17.0", "4.16.0"}

// MinorVersion shortens one of the Versions to its major and minor number, such as 4.18.
func MinorVersion(version string) string {
	return strings.TrimSuffix(version, ".0")
}
