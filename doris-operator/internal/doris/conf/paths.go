package conf

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

const maxPathLength = 4096

// systemDirs hold programs or files of the images. A volume that is mounted at one of them would hide those.
var systemDirs = []string{"/", "/bin", "/etc", "/lib", "/lib64", "/sbin", "/usr", "/usr/local", "/var"}

// Resolve expands the variables in a path and makes it absolute. A PerPod variable stays in the result as a
// reference. Resolve fails if no volume could hold the path. The error is worded to follow the name of a setting.
func (f File) Resolve(text string, env Env) (string, error) {
	return resolveExpanded(f.expand(text, env), env)
}

// Path resolves the value of a key, or defaultPath if the key is not set.
func (f File) Path(key, defaultPath string, env Env) (string, error) {
	text := cmp.Or(f[key], defaultPath)

	resolved, err := f.Resolve(text, env)
	if err != nil {
		return "", fmt.Errorf("%s %w", key, err)
	}

	return resolved, nil
}

// resolveExpanded is Resolve for a path whose variables are already expanded.
func resolveExpanded(expanded string, env Env) (string, error) {
	if len(expanded) > maxPathLength {
		return "", errors.New("is too long for a path")
	}

	if strings.Contains(expanded, unknownValue) {
		return "", errors.New("has a variable that the operator cannot know, or that changes with a restart; " +
			"use ${DORIS_HOME}, ${POD_NAME} or ${NAME} for a plain value in envVars, with the braces, or a plain path")
	}

	dir := absolute(expanded, env)
	if dir == "/" {
		return "", errors.New("must be a path below /")
	}

	if !canMount(dir, env) {
		return "", errors.New("differs between the pods, so its volume must be mounted at a parent directory, where " +
			"it would hide files of the image; give it a directory of its own, as in /data/${POD_NAME}")
	}

	return dir, nil
}

// absolute cleans a path. A relative path starts from Doris's home directory.
func absolute(dir string, env Env) string {
	if path.IsAbs(dir) {
		return path.Clean(dir)
	}

	return path.Join(env[HomeVariable], dir)
}

// MountPoint returns where to mount a volume so that it holds a resolved directory in every pod. If the directory
// differs between the pods, that is the parent of the first part that differs.
func MountPoint(dir string) string {
	fixedPrefix, _, hasVariable := strings.Cut(dir, "$")
	if !hasVariable {
		return dir
	}

	return path.Dir(fixedPrefix)
}

// MountPoints returns the MountPoint of each directory, without duplicates.
func MountPoints(dirs []string) []string {
	var mountPoints []string

	for _, dir := range dirs {
		mountPoint := MountPoint(dir)
		if !slices.Contains(mountPoints, mountPoint) {
			mountPoints = append(mountPoints, mountPoint)
		}
	}

	return mountPoints
}

// canMount reports whether a volume can be mounted at the directory's MountPoint.
func canMount(dir string, env Env) bool {
	mountPoint := MountPoint(dir)
	if mountPoint == dir {
		return dir != "/"
	}

	// The volume has to go above the directory that the user chose, where it must not hide anything.
	hidesSystem := slices.Contains(systemDirs, mountPoint)
	hidesDoris := strings.HasPrefix(env[HomeVariable]+"/", mountPoint+"/")

	return !hidesSystem && !hidesDoris
}

// LogMountPoint returns where to mount a volume for the log directory that a key sets, or "" if there is no such
// place. Unlike data, logs may move when a pod restarts, so their path may contain any variable.
func (f File) LogMountPoint(key string, env Env) string {
	text := cmp.Or(f[key], "log")

	// An upper-case key is a variable of the start script, so it may also come from the environment.
	if isShellVariable(key) {
		text = "${" + key + "}"
	}

	dir := absolute(f.expand(text, env), env)
	if len(dir) > maxPathLength || !canMount(dir, env) {
		return ""
	}

	return MountPoint(dir)
}
