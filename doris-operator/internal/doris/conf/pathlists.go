package conf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// maxPaths limits how many directories one setting may name.
const maxPaths = 256

// StoragePaths returns a BE's directories for tablets.
func (f File) StoragePaths(env Env) ([]string, error) {
	const key = "storage_root_path"

	list, err := f.expandList(key, "storage", env)
	if err != nil {
		return nil, err
	}

	var dirs []string

	for _, entry := range splitList(list) {
		// Options follow a comma. So the entry /disk.SSD,medium:ssd names the directory /disk.SSD.
		dir, _, _ := strings.Cut(entry, ",")
		dirs = append(dirs, dir)
	}

	return resolveAll(key, dirs, env)
}

// WALPaths returns a backend's directories for its group-commit log. It returns none if the file does not set them.
// Doris then keeps the log below the StoragePaths.
func (f File) WALPaths(env Env) ([]string, error) {
	const key = "group_commit_wal_path"

	list, err := f.expandList(key, "", env)
	if err != nil {
		return nil, err
	}

	dirs := splitList(list)
	if len(dirs) == 0 {
		return nil, nil
	}

	return resolveAll(key, dirs, env)
}

// CachePaths returns the directories in which a compute node caches the object store. It returns defaultPath if the
// file sets none, and no directory if every cache is in memory.
func (f File) CachePaths(defaultPath string, env Env) ([]string, error) {
	const key = "file_cache_path"

	if f[key] == "" {
		return resolveAll(key, []string{defaultPath}, env)
	}

	list, err := f.expandList(key, "", env)
	if err != nil {
		return nil, err
	}

	var caches []struct {
		Path    string `json:"path"`
		Storage string `json:"storage"`
	}

	// The decoder's own error could quote the value.
	if err := json.Unmarshal([]byte(list), &caches); err != nil {
		return nil, fmt.Errorf(`%s must be a JSON list such as [{"path":"/cache","total_size":10737418240}]`, key)
	}

	var dirs []string

	for _, cache := range caches {
		inMemory := cache.Storage == "memory" || cache.Path == "memory"
		if !inMemory {
			dirs = append(dirs, cache.Path)
		}
	}

	allInMemory := len(caches) > 0 && len(dirs) == 0
	if allInMemory {
		return nil, nil
	}

	return resolveAll(key, dirs, env)
}

// expandList expands the variables in a setting that holds a list. As in Doris, that happens before the list is
// split, so one variable may hold several entries.
func (f File) expandList(key, defaultList string, env Env) (string, error) {
	list := f.expand(cmp.Or(f[key], defaultList), env)
	if len(list) > maxValueLength {
		return "", fmt.Errorf("%s is too long; it may have %d bytes", key, maxValueLength)
	}

	return list, nil
}

// splitList splits a list at semicolons, and leaves out blank entries.
func splitList(list string) []string {
	var entries []string

	for entry := range strings.SplitSeq(list, ";") {
		if strings.TrimSpace(entry) != "" {
			entries = append(entries, entry)
		}
	}

	return entries
}

// resolveAll resolves the expanded directories of one setting, and removes duplicates.
func resolveAll(key string, dirs []string, env Env) ([]string, error) {
	if len(dirs) == 0 || len(dirs) > maxPaths {
		return nil, fmt.Errorf("%s must name from 1 to %d directories", key, maxPaths)
	}

	var paths []string

	for _, dir := range dirs {
		dir = strings.TrimSpace(dir)
		if dir == "" {
			return nil, fmt.Errorf("%s has an entry with no path", key)
		}

		resolved, err := resolveExpanded(dir, env)
		if err != nil {
			return nil, fmt.Errorf("%s %w", key, err)
		}

		if !slices.Contains(paths, resolved) {
			paths = append(paths, resolved)
		}
	}

	return paths, nil
}
