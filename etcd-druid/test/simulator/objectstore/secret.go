package objectstore

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

// dataLink is the symbolic link with which the kubelet names the current version of a mounted Secret.
const dataLink = "..data"

// SetSecret changes the content of CredentialsDir in the same way as the kubelet. If secret is nil, no keys remain.
func (s Server) SetSecret(t testing.TB, secret map[string][]byte) {
	t.Helper()

	version := publishVersion(t, s.CredentialsDir, secret)
	updateKeyLinks(t, s.CredentialsDir, version, secret)
}

// publishVersion writes the Secret to a new directory, and atomically points dataLink at it. It returns the name
// of that directory.
func publishVersion(t testing.TB, dir string, secret map[string][]byte) string {
	t.Helper()

	version := ".." + randomName()
	check(t, os.Mkdir(filepath.Join(dir, version), 0o700))

	for key, value := range secret {
		check(t, os.WriteFile(filepath.Join(dir, version, key), value, 0o600))
	}

	tempLink := filepath.Join(dir, dataLink+"_tmp")
	check(t, os.Symlink(version, tempLink))
	check(t, os.Rename(tempLink, filepath.Join(dir, dataLink)))

	return version
}

// updateKeyLinks removes old versions and the links of removed keys, and adds a link for each new key.
func updateKeyLinks(t testing.TB, dir, version string, secret map[string][]byte) {
	t.Helper()

	entries, err := os.ReadDir(dir)
	check(t, err)

	newKeys := maps.Clone(secret)

	for _, entry := range entries {
		name := entry.Name()
		delete(newKeys, name)

		_, isKey := secret[name]
		isCurrentData := name == version || name == dataLink

		if !isKey && !isCurrentData {
			check(t, os.RemoveAll(filepath.Join(dir, name)))
		}
	}

	for key := range newKeys {
		check(t, os.Symlink(filepath.Join(dataLink, key), filepath.Join(dir, key)))
	}
}
