package conf

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
)

const (
	longestPath = 4096
	mostPaths   = 256
	// deepestVariable bounds variables that are defined by others, or by themselves.
	deepestVariable = 4
)

// Resolve makes a path absolute. It knows DORIS_HOME and the file's upper-case keys, which the start scripts export.
func (f File) Resolve(text, home string) (string, error) {
	var unknown bool
	for round := 0; round < deepestVariable && len(text) <= longestPath; round++ {
		text = os.Expand(text, func(name string) string {
			if name == "DORIS_HOME" {
				return home
			}
			value, set := f[name]
			unknown = unknown || !set || name != strings.ToUpper(name)
			return value[:min(len(value), longestPath+1)]
		})
	}
	switch {
	case len(text) > longestPath:
		return "", errors.New("is too long for a path")
	case unknown || strings.ContainsAny(text, "$`"):
		return "", errors.New("has a variable that the operator cannot know; use ${DORIS_HOME} or a plain path")
	case !path.IsAbs(text):
		text = home + "/" + text
	}
	if text = path.Clean(text); text == "/" {
		return "", errors.New("must be a path below /")
	}
	return text, nil
}

// Path is that of a key, or otherwise.
func (f File) Path(key, otherwise, home string) (string, error) {
	resolved, err := f.Resolve(cmp.Or(f[key], otherwise), home)
	if err != nil {
		return "", fmt.Errorf("%s %w", key, err)
	}
	return resolved, nil
}

// StoragePaths are a BE's directories for tablets. An entry such as /disk.SSD,medium:ssd names the directory /disk.SSD.
func (f File) StoragePaths(home string) ([]string, error) {
	const key = "storage_root_path"
	var entries []string
	for entry := range strings.SplitSeq(cmp.Or(f[key], "storage"), ";") {
		if dir, _, _ := strings.Cut(entry, ","); strings.TrimSpace(entry) != "" {
			entries = append(entries, dir)
		}
	}
	return f.resolveAll(key, entries, home)
}

// WALPaths are a backend's directories for its group-commit log, and none if that is below the StoragePaths.
func (f File) WALPaths(home string) ([]string, error) {
	const key = "group_commit_wal_path"

	var entries []string
	for entry := range strings.SplitSeq(f[key], ";") {
		if strings.TrimSpace(entry) != "" {
			entries = append(entries, entry)
		}
	}
	if len(entries) == 0 {
		return nil, nil
	}

	return f.resolveAll(key, entries, home)
}

// CachePaths are a compute node's directories for its copy of the object store.
func (f File) CachePaths(otherwise, home string) ([]string, error) {
	const key = "file_cache_path"
	if f[key] == "" {
		return f.resolveAll(key, []string{otherwise}, home)
	}
	var caches []struct{ Path, Storage string }
	if err := json.Unmarshal([]byte(f[key]), &caches); err != nil {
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
	return f.resolveAll(key, entries, home)
}

func (f File) resolveAll(key string, entries []string, home string) (paths []string, _ error) {
	if len(entries) == 0 || len(entries) > mostPaths {
		return nil, fmt.Errorf("%s must name from 1 to %d directories", key, mostPaths)
	}
	for _, entry := range entries {
		if entry = strings.TrimSpace(entry); entry == "" {
			return nil, fmt.Errorf("%s has an entry with no path", key)
		}
		resolved, err := f.Resolve(entry, home)
		if err != nil {
			return nil, fmt.Errorf("%s %w", key, err)
		} else if !slices.Contains(paths, resolved) {
			paths = append(paths, resolved)
		}
	}
	return paths, nil
}
