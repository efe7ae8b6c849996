package main

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// thisContainer describes the real container in which the program runs.
func thisContainer(command []string) (engine.Container, error) {
	env := environment()

	container := engine.Container{
		ID:        rand.Text(),
		Namespace: env["POD_NAMESPACE"],
		Pod:       env["POD_NAME"],
		IP:        env["POD_IP"],
		Command:   command,
		Env:       env,
		Files:     mountedFiles(),
		Volumes:   map[string]string{},
	}

	var err error

	container.FQDN, err = lookUpFQDN(container.IP)
	if err != nil {
		return engine.Container{}, err
	}

	for _, dir := range container.DataDirs() {
		container.Volumes[dir], err = ensureVolumeID(dir)
		if err != nil {
			return engine.Container{}, err
		}
	}

	return container, nil
}

// lookUpFQDN returns the name of an IP address in /etc/hosts, which is where `hostname -f` looks.
func lookUpFQDN(ip string) (string, error) {
	hosts, err := os.ReadFile("/etc/hosts")
	if err != nil {
		return "", err
	}

	name := ""

	for line := range strings.Lines(string(hosts)) {
		fields := strings.Fields(line)
		if len(fields) > 1 && fields[0] == ip {
			name = fields[1]
		}
	}

	return name, nil
}

func environment() map[string]string {
	env := map[string]string{}

	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}

	return env
}

// mountedFiles returns the files in the directories that the entry points read, by path.
func mountedFiles() map[string]string {
	files := map[string]string{}

	for _, dir := range []string{os.Getenv("CONFIGMAP_MOUNT_PATH"), "/etc/basic_auth", "/etc/podinfo"} {
		// A directory that is not mounted has no entries.
		entries, _ := os.ReadDir(dir)

		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())

			// The kubelet also puts subdirectories here, which cannot be read as files.
			content, err := os.ReadFile(path)
			if err == nil {
				files[path] = string(content)
			}
		}
	}

	return files
}

// ensureVolumeID returns the random ID in a data directory, and writes one first if there is none. The hub keeps the
// simulated data under that ID, so the data lasts exactly as long as the real directory does.
func ensureVolumeID(dir string) (string, error) {
	path := filepath.Join(dir, "simulated-volume")

	existing, err := os.ReadFile(path)
	if err == nil {
		return string(existing), nil
	}

	if !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}

	id := rand.Text()
	if err := writeFile(path, id); err != nil {
		return "", err
	}

	return id, nil
}

// writeFile writes a file, and creates its directory if necessary.
func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}

	return os.WriteFile(path, []byte(content), 0o644)
}
