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

func thisContainer(command []string) (engine.Container, error) {
	env := environment()
	c := engine.Container{
		ID:        rand.Text(),
		Namespace: env["POD_NAMESPACE"],
		Pod:       env["POD_NAME"],
		IP:        env["POD_IP"],
		Command:   command,
		Env:       env,
		Files:     mountedFiles(),
	}

	// This is where `hostname -f` looks.
	hosts, err := os.ReadFile("/etc/hosts")
	for line := range strings.Lines(string(hosts)) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == c.IP {
			c.FQDN = fields[1]
		}
	}

	return c, err
}

func environment() map[string]string {
	env := map[string]string{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}

	return env
}

func mountedFiles() map[string]string {
	files := map[string]string{}
	for _, dir := range []string{os.Getenv("CONFIGMAP_MOUNT_PATH"), "/etc/basic_auth", "/etc/podinfo"} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if content, err := os.ReadFile(filepath.Join(dir, entry.Name())); err == nil {
				files[filepath.Join(dir, entry.Name())] = string(content)
			}
		}
	}

	return files
}

// identifyVolumes leaves a mark in each directory for data. The hub keeps the data under it, so the data lasts
// exactly as long as the real directory does.
func identifyVolumes(c *engine.Container) error {
	c.Volumes = map[string]string{}
	for _, dir := range c.DataDirs() {
		file := filepath.Join(dir, "simulated-volume")
		mark, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			mark = []byte(rand.Text())
			err = errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(file, mark, 0o644))
		}

		if err != nil {
			return err
		}

		c.Volumes[dir] = string(mark)
	}

	return nil
}
