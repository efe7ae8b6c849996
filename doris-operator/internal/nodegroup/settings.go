package nodegroup

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
)

const (
	// stopMarginSeconds lets a node that has used its whole shutdown wait still exit by itself.
	stopMarginSeconds      = 30
	maxShutdownWaitSeconds = 24 * 60 * 60

	defaultKrb5Config = "/etc/krb5.conf"
)

// Settings are what a group's conf file decides about its pods.
type Settings struct {
	// Conf is the user's conf file. It is nil if the image's own file is used.
	Conf conf.File
	// Ports starts with the main port: an FE's query port, or a backend's heartbeat port.
	Ports []Port

	// StateDirs are the mount points for an FE's metadata, or for a backend's tablets or cache. A claim template
	// with no mount path is mounted at each of them.
	StateDirs []string
	// DataDirs hold what only this node has: an FE's metadata, or a backend's tablets and group-commit log. A cache
	// is not among them. Parts of a path may be conf.PerPod.
	DataDirs []string
	// MetaDir is an FE's meta_dir. Parts of it may be conf.PerPod.
	MetaDir string
	// LogDir is the mount point for the logs. It is empty if no volume can hold them.
	LogDir string

	// StopSeconds is the pods' termination grace period.
	StopSeconds int32
}

// Port is a port that a node listens on.
type Port struct {
	Name   string
	Number int32
}

// Configure fills in the group's Settings from its conf file, and from the custom conf file that Doris reads after
// it. Either is nil if the user has not mounted it. After an error, the group is unchanged.
func (g *Group) Configure(mode doris.Mode, file, customFile conf.File) error {
	env := g.ConfEnv()

	ports, err := readPorts(file, g.layout().ports)
	if err != nil {
		return err
	}

	stateDirs, err := g.readStateDirs(mode, file, env)
	if err != nil {
		return err
	}

	effectiveFile := conf.File{}
	maps.Copy(effectiveFile, file)
	maps.Copy(effectiveFile, customFile)

	dataDirs, err := g.readDataDirs(effectiveFile, env)
	if err != nil {
		return err
	}

	stopSeconds, err := g.readStopSeconds(file)
	if err != nil {
		return err
	}

	g.Settings = Settings{
		Conf:        file,
		Ports:       ports,
		StateDirs:   conf.MountPoints(stateDirs),
		DataDirs:    dataDirs,
		LogDir:      file.LogMountPoint(logDirKey(file), env),
		StopSeconds: stopSeconds,
	}

	if g.Role == doris.FE {
		g.Settings.MetaDir = stateDirs[0]
		g.QueryPort = g.Settings.mainPort()
	}

	return nil
}

func readPorts(file conf.File, settings []portSetting) ([]Port, error) {
	var ports []Port
	keysByNumber := map[int32]string{}

	for _, setting := range settings {
		number, err := file.Port(setting.confKey, setting.defaultNumber)
		if err != nil {
			return nil, err
		}

		if number == conf.Off {
			continue
		}

		if otherKey, taken := keysByNumber[number]; taken {
			return nil, fmt.Errorf("%s and %s must differ", otherKey, setting.confKey)
		}

		keysByNumber[number] = setting.confKey
		ports = append(ports, Port{Name: setting.name, Number: number})
	}

	return ports, nil
}

func (g Group) readStateDirs(mode doris.Mode, file conf.File, env conf.Env) ([]string, error) {
	switch {
	case g.Role == doris.FE:
		return readMetaDirs(file, env)
	case g.Role == doris.Compute && mode == doris.Registered:
		return file.CachePaths("storage", env)
	case g.Role == doris.Compute:
		return file.CachePaths("file_cache", env)
	case g.IsBackend():
		return file.StoragePaths(env)
	default:
		return nil, nil
	}
}

func (g Group) readDataDirs(file conf.File, env conf.Env) ([]string, error) {
	switch {
	case g.Role == doris.FE:
		return readMetaDirs(file, env)
	case g.IsBackend():
		return readBackendDataDirs(file, env)
	default:
		return nil, nil
	}
}

// readMetaDirs returns an FE's meta_dir as a list of one.
func readMetaDirs(file conf.File, env conf.Env) ([]string, error) {
	dir, err := file.Path("meta_dir", "doris-meta", env)
	if err != nil {
		return nil, err
	}

	return []string{dir}, nil
}

func readBackendDataDirs(file conf.File, env conf.Env) ([]string, error) {
	dirs, err := file.StoragePaths(env)
	if err != nil {
		return nil, err
	}

	walDirs, err := file.WALPaths(env)
	if err != nil {
		return nil, err
	}

	for _, dir := range walDirs {
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}

	return dirs, nil
}

func (g Group) readStopSeconds(file conf.File) (int32, error) {
	defaultWait := g.layout().stopSeconds - stopMarginSeconds

	wait, err := file.Number("grace_shutdown_wait_seconds", defaultWait, 0, maxShutdownWaitSeconds)
	if err != nil {
		return 0, err
	}

	return wait + stopMarginSeconds, nil
}

// mainPort returns the port that is open for as long as the node lives.
func (s Settings) mainPort() int32 {
	return s.Ports[0].Number
}

// httpPort returns the port on which an FE or a backend serves /api/health.
func (s Settings) httpPort() int32 {
	return s.Ports[1].Number
}

// HasPort reports whether the nodes listen on the port.
func (s Settings) HasPort(number int32) bool {
	return slices.ContainsFunc(s.Ports, func(port Port) bool {
		return port.Number == number
	})
}

// mayRefusePlainHTTP reports whether the node may refuse an HTTP request that has no login and no TLS.
func (s Settings) mayRefusePlainHTTP() bool {
	return s.Conf.Bool("enable_all_http_auth") || s.Conf.Bool("enable_https") || s.Conf.Bool("enable_tls")
}

// LogDirKey returns the key of the setting that names the directory for logs.
func (s Settings) LogDirKey() string {
	return logDirKey(s.Conf)
}

func logDirKey(file conf.File) string {
	for _, key := range []string{"sys_log_dir", "log_dir", "LOG_DIR"} {
		if file[key] != "" {
			return key
		}
	}

	return "sys_log_dir"
}

var krb5Option = regexp.MustCompile(`-Djava\.security\.krb5\.conf=(\S+)`)

// Krb5Config returns the path at which the node's JVM looks for krb5.conf, as far as the given variables tell.
func (g Group) Krb5Config(env conf.Env) string {
	var path string

	// If several of these settings have the option, the last one wins.
	for _, key := range []string{"JAVA_OPTS", "JAVA_OPTS_FOR_JDK_9", "JAVA_OPTS_FOR_JDK_17"} {
		match := krb5Option.FindStringSubmatch(g.Settings.Conf[key])
		if match != nil {
			// If only the start script can resolve the path, the result is empty and the default applies.
			path, _ = g.Settings.Conf.Resolve(match[1], env)
		}
	}

	isNamedAfterPod := conf.MountPoint(path) != path
	if path == "" || isNamedAfterPod {
		return defaultKrb5Config
	}

	return path
}
