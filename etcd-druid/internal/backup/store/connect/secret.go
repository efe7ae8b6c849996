package connect

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxSecretSize is the API server's limit for a Secret. A larger file cannot be one of its keys.
const maxSecretSize = 1 << 20

// readSecret returns the keys of a mounted Secret, or nil if dir is "". It never mixes two versions of the Secret.
func readSecret(dir string) (map[string][]byte, error) {
	if dir == "" {
		return nil, nil
	}

	for {
		versionBefore := secretVersion(dir)
		secret, err := readSecretFiles(dir)

		if secretVersion(dir) != versionBefore {
			continue
		}

		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, safeErrorf("reading the credentials: %v", err)
		}

		if len(secret) == 0 {
			return nil, safeErrorf("there are no credentials in %s; check that the store's Secret exists", dir)
		}

		return secret, nil
	}
}

// secretVersion identifies the version of a mounted Secret. The kubelet writes each version to a new directory,
// and then points the link ..data at it. The result is "" for a directory that the kubelet does not manage.
func secretVersion(dir string) string {
	target, _ := os.Readlink(filepath.Join(dir, "..data"))

	return target
}

func readSecretFiles(dir string) (map[string][]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}

	secret := map[string][]byte{}

	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if !isSecretKey(name) {
			continue
		}

		value, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}

		secret[entry.Name()] = value
	}

	return secret, nil
}

// isSecretKey reports whether a file can be a key of the Secret.
func isSecretKey(name string) bool {
	// The kubelet's own files begin with two dots.
	if strings.HasPrefix(filepath.Base(name), "..") {
		return false
	}

	info, err := os.Stat(name)
	if err != nil {
		// The link of a key that was just removed stays for a moment. Any other error is reported when the file
		// is read.
		return !errors.Is(err, fs.ErrNotExist)
	}

	return !info.IsDir() && info.Size() <= maxSecretSize
}
