package conf

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

const (
	longestPath = 4096
	mostPaths   = 256
)

// systemDirs hold programs or files of the images, which a volume would hide.
var systemDirs = []string{"/", "/bin", "/etc", "/lib", "/lib64", "/sbin", "/usr", "/usr/local", "/var"}

// Resolve makes a path absolute, and fills in its variables. Those that are PerPod stay so.
func (f File) Resolve(text string, env Env) (string, error) {
	return checked(f.expand(text, env), env)
}

func checked(expanded string, env Env) (string, error) {
	if len(expanded) > longestPath {
		return "", errors.New("is too long for a path")
	}

	if strings.Contains(expanded, unknown) {
		return "", errors.New("has a variable that the operator cannot know, or that changes with a restart; " +
			"use ${DORIS_HOME}, ${POD_NAME} or ${NAME} for a plain value in envVars, with the braces, or a plain path")
	}

	dir := absolute(expanded, env)
	if dir == "/" {
		return "", errors.New("must be a path below /")
	}

	if !canMount(dir, env) {
		return "", errors.New("differs between the pods right below a directory of the image, where no volume can be " +
			"mounted; give it a directory of its own, as in /data/${POD_NAME}")
	}

	return dir, nil
}

func absolute(dir string, env Env) string {
	if path.IsAbs(dir) {
		return path.Clean(dir)
	}

	return path.Join(env[HomeVariable], dir)
}

// MountPoint is where a volume holds a resolved directory in every pod: above its first part that varies.
func MountPoint(dir string) string {
	fixed, _, varies := strings.Cut(dir, "$")
	if !varies {
		return dir
	}

	return path.Dir(fixed)
}

// MountPoints names each once.
func MountPoints(dirs []string) (points []string) {
	for _, dir := range dirs {
		if point := MountPoint(dir); !slices.Contains(points, point) {
			points = append(points, point)
		}
	}

	return points
}

func canMount(dir string, env Env) bool {
	point := MountPoint(dir)
	if point == dir {
		return dir != "/"
	}

	return !slices.Contains(systemDirs, point) && !strings.HasPrefix(env[HomeVariable]+"/", point+"/")
}

// LogMountPoint is where a volume would hold the logs, and empty if there is no such place. Logs may move, so their
// path may have any variable.
func (f File) LogMountPoint(key string, env Env) string {
	text := cmp.Or(f[key], "log")
	if key == strings.ToUpper(key) {
		text = "${" + key + "}"
	}

	dir := absolute(f.expand(text, env), env)
	if len(dir) > longestPath || !canMount(dir, env) {
		return ""
	}

	return MountPoint(dir)
}

// Path is that of a key, or otherwise.
func (f File) Path(key, otherwise string, env Env) (string, error) {
	resolved, err := f.Resolve(cmp.Or(f[key], otherwise), env)
	if err != nil {
		return "", fmt.Errorf("%s %w", key, err)
	}

	return resolved, nil
}

// StoragePaths are a BE's directories for tablets. An entry such as /disk.SSD,medium:ssd names the directory /disk.SSD.
func (f File) StoragePaths(env Env) ([]string, error) {
	const key = "storage_root_path"

	list, err := f.expandList(key, "storage", env)
	if err != nil {
		return nil, err
	}

	var entries []string
	for entry := range strings.SplitSeq(list, ";") {
		if dir, _, _ := strings.Cut(entry, ","); strings.TrimSpace(entry) != "" {
			entries = append(entries, dir)
		}
	}

	return checkAll(key, entries, env)
}

// WALPaths are a backend's directories for its group-commit log, and none if that is below the StoragePaths.
func (f File) WALPaths(env Env) ([]string, error) {
	const key = "group_commit_wal_path"

	list, err := f.expandList(key, "", env)
	if err != nil {
		return nil, err
	}

	var entries []string
	for entry := range strings.SplitSeq(list, ";") {
		if strings.TrimSpace(entry) != "" {
			entries = append(entries, entry)
		}
	}

	if len(entries) == 0 {
		return nil, nil
	}

	return checkAll(key, entries, env)
}

// CachePaths are a compute node's directories for its copy of the object store.
func (f File) CachePaths(otherwise string, env Env) ([]string, error) {
	const key = "file_cache_path"
	if f[key] == "" {
		return checkAll(key, []string{otherwise}, env)
	}

	list, err := f.expandList(key, "", env)
	if err != nil {
		return nil, err
	}

	var caches []struct{ Path, Storage string }
	if err := json.Unmarshal([]byte(list), &caches); err != nil {
		return nil, fmt.Errorf(`%s must be a JSON list such as [{"path":"/cache","total_size":10737418240}]`, key)
	}

	var entries []string
	for _, cache := range caches {
		if cache.Storage != "memory" && cache.Path != "memory" {
			entries = append(entries, cache.Path)
		}
	}

	if len(entries) == 0 && len(caches) > 0 {
		return nil, nil
	}

	return checkAll(key, entries, env)
}

// expandList comes before a list is split, as in Doris, so that one variable may hold several entries.
func (f File) expandList(key, otherwise string, env Env) (string, error) {
	list := f.expand(cmp.Or(f[key], otherwise), env)
	if len(list) > longestValue {
		return "", fmt.Errorf("%s is too long; it may have %d bytes", key, longestValue)
	}

	return list, nil
}

func checkAll(key string, entries []string, env Env) (paths []string, _ error) {
	if len(entries) == 0 || len(entries) > mostPaths {
		return nil, fmt.Errorf("%s must name from 1 to %d directories", key, mostPaths)
	}

	for _, entry := range entries {
		entry = strings.TrimSpace(entry)
		if entry == "" {
			return nil, fmt.Errorf("%s has an entry with no path", key)
		}

		dir, err := checked(entry, env)
		if err != nil {
			return nil, fmt.Errorf("%s %w", key, err)
		}

		if !slices.Contains(paths, dir) {
			paths = append(paths, dir)
		}
	}

	return paths, nil
}
