package nodegroup

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/quartet-operators/quartet/doris-operator/internal/conf"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// Settings are what a group's conf file decides about its pods.
type Settings struct {
	Conf conf.File
	// Ports begin with the main one: an FE's query port, or a backend's heartbeat port.
	Ports []Port
	// StateDirs hold an FE's metadata, or a backend's tablets or cache.
	StateDirs []string
	// DataDirs hold what only this node has: an FE's metadata, or a backend's tablets and group-commit log.
	DataDirs []string
	LogDir   string
	// StopSeconds is the pods' grace period.
	StopSeconds int32
}

// Port is one that a node listens on.
type Port struct {
	Name   string
	Number int32
}

// Configure takes in the group's conf file, which is nil if the image's own is used, and the custom one that
// Doris reads after it.
func (g *Group) Configure(mode doris.Mode, file, custom conf.File) (err error) {
	s := Settings{Conf: file}

	if s.Ports, err = readPorts(file, images[g.Role].ports); err != nil {
		return err
	}
	if s.StateDirs, err = g.readStateDirs(mode, file); err != nil {
		return err
	}
	if s.LogDir, err = file.Path(logKey(file), "log", g.Home()); err != nil {
		return err
	}

	effective := conf.File{}
	maps.Copy(effective, file)
	maps.Copy(effective, custom)
	if s.DataDirs, err = g.readDataDirs(effective); err != nil {
		return err
	}

	// The margin lets a node that has waited in full still exit by itself.
	const margin, day = 30, 86400
	wait, err := file.Number("grace_shutdown_wait_seconds", images[g.Role].grace-margin, 0, day)
	if err != nil {
		return err
	}
	s.StopSeconds = wait + margin

	g.Settings = s
	if g.Role == doris.FE {
		g.QueryPort = s.Ports[0].Number
	}

	return nil
}

func readPorts(file conf.File, keys []portKey) (ports []Port, _ error) {
	taken := map[int32]string{}
	for _, port := range keys {
		number, err := file.Port(port.key, port.otherwise)
		if err != nil {
			return nil, err
		} else if other := taken[number]; other != "" {
			return nil, fmt.Errorf("%s and %s must differ", other, port.key)
		} else if number != conf.Off {
			ports, taken[number] = append(ports, Port{port.name, number}), port.key
		}
	}
	return ports, nil
}

func (g Group) readStateDirs(mode doris.Mode, file conf.File) ([]string, error) {
	switch {
	case g.Role == doris.FE:
		dir, err := file.Path("meta_dir", "doris-meta", g.Home())
		return []string{dir}, err
	case g.Role == doris.Compute && mode == doris.Registered:
		return file.CachePaths("storage", g.Home())
	case g.Role == doris.Compute:
		return file.CachePaths("file_cache", g.Home())
	case g.IsBackend():
		return file.StoragePaths(g.Home())
	}
	return nil, nil
}

func (g Group) readDataDirs(file conf.File) ([]string, error) {
	if g.Role == doris.FE {
		dir, err := file.Path("meta_dir", "doris-meta", g.Home())
		return []string{dir}, err
	}
	if !g.IsBackend() {
		return nil, nil
	}

	dirs, err := file.StoragePaths(g.Home())
	if err != nil {
		return nil, err
	}

	logDirs, err := file.WALPaths(g.Home())
	if err != nil {
		return nil, err
	}

	for _, dir := range logDirs {
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}

	return dirs, nil
}

func logKey(file conf.File) string {
	keys := []string{"sys_log_dir", "log_dir", "LOG_DIR"}
	return keys[max(0, slices.IndexFunc(keys, func(key string) bool { return file[key] != "" }))]
}

// guardsHTTP is true if a kubelet's plain request for /api/health may be turned away.
func (s Settings) guardsHTTP() bool {
	return slices.ContainsFunc([]string{"enable_all_http_auth", "enable_https", "enable_tls"}, s.Conf.Bool)
}

var krb5Option = regexp.MustCompile(`-Djava\.security\.krb5\.conf=(\S+)`)

// Krb5Config is where the node's JVM looks for krb5.conf.
func (g Group) Krb5Config() string {
	var found string
	for _, key := range []string{"JAVA_OPTS", "JAVA_OPTS_FOR_JDK_9", "JAVA_OPTS_FOR_JDK_17"} {
		if match := krb5Option.FindStringSubmatch(g.Settings.Conf[key]); match != nil {
			// A path that only the start script can resolve leaves the default.
			found, _ = g.Settings.Conf.Resolve(match[1], g.Home())
		}
	}
	return cmp.Or(found, "/etc/krb5.conf")
}
