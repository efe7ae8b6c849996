package nodegroup

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
)

// Settings are what a group's conf file decides about its pods.
type Settings struct {
	Conf conf.File
	// Ports begin with the main one: an FE's query port, or a backend's heartbeat port.
	Ports []Port
	// StateDirs are where volumes hold an FE's metadata, or a backend's tablets or cache.
	StateDirs []string
	// MetaDir is an FE's. Like DataDirs, it may have parts that are conf.PerPod.
	MetaDir string
	// DataDirs hold what only this node has: an FE's metadata, or a backend's tablets and group-commit log.
	DataDirs []string
	// LogDir is where a volume holds the logs, and empty if none can.
	LogDir string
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
	env := g.ConfEnv()
	s := Settings{Conf: file, LogDir: file.LogMountPoint(logKey(file), env)}

	s.Ports, err = readPorts(file, images[g.Role].ports)
	if err != nil {
		return err
	}

	stateDirs, err := g.readStateDirs(mode, file, env)
	if err != nil {
		return err
	}

	s.StateDirs = conf.MountPoints(stateDirs)
	if g.Role == doris.FE {
		s.MetaDir = stateDirs[0]
	}

	effective := conf.File{}
	maps.Copy(effective, file)
	maps.Copy(effective, custom)

	s.DataDirs, err = g.readDataDirs(effective, env)
	if err != nil {
		return err
	}

	// The margin lets a node that has waited in full still exit by itself.
	const (
		margin = 30
		day    = 86400
	)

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
		}

		if other := taken[number]; other != "" {
			return nil, fmt.Errorf("%s and %s must differ", other, port.key)
		}

		if number != conf.Off {
			ports = append(ports, Port{port.name, number})
			taken[number] = port.key
		}
	}

	return ports, nil
}

func (g Group) readStateDirs(mode doris.Mode, file conf.File, env conf.Env) ([]string, error) {
	switch {
	case g.Role == doris.FE:
		dir, err := file.Path("meta_dir", "doris-meta", env)
		return []string{dir}, err
	case g.Role == doris.Compute && mode == doris.Registered:
		return file.CachePaths("storage", env)
	case g.Role == doris.Compute:
		return file.CachePaths("file_cache", env)
	case g.IsBackend():
		return file.StoragePaths(env)
	}

	return nil, nil
}

func (g Group) readDataDirs(file conf.File, env conf.Env) ([]string, error) {
	if g.Role == doris.FE {
		dir, err := file.Path("meta_dir", "doris-meta", env)
		return []string{dir}, err
	}

	if !g.IsBackend() {
		return nil, nil
	}

	dirs, err := file.StoragePaths(env)
	if err != nil {
		return nil, err
	}

	logDirs, err := file.WALPaths(env)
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

// LogKey is the setting that names the directory for logs.
func (s Settings) LogKey() string { return logKey(s.Conf) }

func logKey(file conf.File) string {
	keys := []string{"sys_log_dir", "log_dir", "LOG_DIR"}
	return keys[max(0, slices.IndexFunc(keys, func(key string) bool { return file[key] != "" }))]
}

// guardsHTTP is true if a kubelet's plain request for /api/health may be turned away.
func (s Settings) guardsHTTP() bool {
	return slices.ContainsFunc([]string{"enable_all_http_auth", "enable_https", "enable_tls"}, s.Conf.Bool)
}

var krb5Option = regexp.MustCompile(`-Djava\.security\.krb5\.conf=(\S+)`)

// Krb5Config is where the node's JVM looks for krb5.conf, as far as those variables tell.
func (g Group) Krb5Config(env conf.Env) string {
	var found string
	for _, key := range []string{"JAVA_OPTS", "JAVA_OPTS_FOR_JDK_9", "JAVA_OPTS_FOR_JDK_17"} {
		if match := krb5Option.FindStringSubmatch(g.Settings.Conf[key]); match != nil {
			// A path that only the start script can resolve leaves the default.
			found, _ = g.Settings.Conf.Resolve(match[1], env)
		}
	}

	if found == "" || conf.MountPoint(found) != found {
		return "/etc/krb5.conf"
	}

	return found
}
