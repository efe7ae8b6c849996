package engine

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// Root is where the images have Doris and their scripts.
const Root = "/opt/apache-doris"

// DefaultMetaDir is an FE's, unless its conf has another. Source: Config.java.
const DefaultMetaDir = Root + "/fe/doris-meta"

// Container is what an image's entry point can see.
type Container struct {
	// ID is new each time that the container starts.
	ID                              string
	Namespace, Pod, IP, FQDN, Image string
	Command                         []string
	Env                             map[string]string
	// Files are the mounted ones, by path.
	Files map[string]string
	// Volumes name what is mounted at each path. Data that is on none goes with the container.
	Volumes map[string]string
	// Unreachable are those of its Peers that the network does not take it to.
	Unreachable []string
	// RoleFileLinked is true if an FE's default meta_dir has a link to the image/ROLE of another.
	RoleFileLinked bool
}

// Role is what an entry point starts.
type Role string

// The values of Role.
const (
	FE          Role = "fe"
	BE          Role = "be"
	Broker      Role = "broker"
	MetaService Role = "ms"
)

type mode int

const (
	classic mode = iota
	// cloud is today's disaggregated cluster, and registered that of mid-2024, whose pods call the meta service.
	cloud
	registered
)

var entryPoint = regexp.MustCompile(`^` + Root + `/(fe|be|broker|(?:fe|be|ms)_disaggregated)_entrypoint\.sh$`)

// Role is empty if no image has the command.
func (c Container) Role() Role {
	if len(c.Command) == 0 || !entryPoint.MatchString(c.Command[0]) {
		return ""
	}

	role, _, _ := strings.Cut(path.Base(c.Command[0]), "_")

	return Role(role)
}

func (c Container) mode() mode {
	switch {
	case !strings.Contains(c.Command[0], "_disaggregated_"):
		return classic
	case c.Env["INSTANCE_ID"] != "" && c.argument() == "":
		return registered
	}

	return cloud
}

func (c Container) argument() string {
	return strings.Join(c.Command[1:min(len(c.Command), 2)], "")
}

// Group is the StatefulSet's name.
func (c Container) Group() string { return c.Pod[:max(strings.LastIndex(c.Pod, "-"), 0)] }

// Ordinal is the pod's.
func (c Container) Ordinal() int {
	ordinal, _ := strconv.Atoi(c.Pod[strings.LastIndex(c.Pod, "-")+1:])
	return ordinal
}

// Peers are the addresses that the entry point calls: its FEs', and its meta service's.
// Source: fe_entrypoint.sh, be_entrypoint.sh.
func (c Container) Peers() (frontends []string, metaService string) {
	for host := range strings.FieldsSeq(strings.ReplaceAll(c.argument(), ",", " ")) {
		frontends = append(frontends, host+":"+cmp.Or(c.Env["FE_QUERY_PORT"], "9030"))
		if c.Role() == FE && c.Conf("query_port") != "" {
			frontends[len(frontends)-1] = host + ":" + c.Conf("query_port")
		}
	}

	return frontends, c.Env["MS_ENDPOINT"]
}

func (c Container) confFile() (text string, mounted bool) {
	name := map[Role]string{
		FE:          "fe.conf",
		BE:          "be.conf",
		Broker:      "apache_hdfs_broker.conf",
		MetaService: "doris_cloud.conf",
	}[c.Role()]

	dir := c.Env["CONFIGMAP_MOUNT_PATH"]
	if c.Role() == MetaService || c.mode() == registered {
		dir = cmp.Or(dir, "/etc/doris")
	}

	text, mounted = c.Files[path.Join(dir, name)]

	return text, mounted
}

// customConfFile overrides the other. The entry points link it into Doris's conf directory, like every mounted file.
// Source: DorisFE.java, doris_main.cpp.
func (c Container) customConfFile() string {
	return c.Files[path.Join(c.Env["CONFIGMAP_MOUNT_PATH"], string(c.Role())+"_custom.conf")]
}

// Conf is a key's last value. It shares no code with the operator's parser, which it is there to check.
func (c Container) Conf(key string) (value string) {
	text, _ := c.confFile()
	text += "\n" + c.customConfFile()

	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line, _, _ = strings.Cut(line, "#")
		if name, rest, _ := strings.Cut(line, "="); strings.TrimSpace(name) == key {
			value = strings.Trim(strings.TrimSpace(rest), `"'`)
		}
	}

	home := Root + "/" + string(c.Role())
	value = strings.NewReplacer("${DORIS_HOME}", home, "$DORIS_HOME", home).Replace(value)

	// Source: ConfigBase.java, config.cpp.
	for name, content := range c.Env {
		value = strings.ReplaceAll(value, "${"+name+"}", content)
	}

	return value
}

// Source: Config.java, config.cpp, config.h, BrokerConfig.java.
var defaultPorts = map[Role]map[string]int{
	FE:          {"http_port": 8030, "rpc_port": 9020, "query_port": 9030, "edit_log_port": 9010},
	BE:          {"be_port": 9060, "webserver_port": 8040, "heartbeat_service_port": 9050, "brpc_port": 8060},
	Broker:      {"broker_ipc_port": 8000},
	MetaService: {"brpc_listen_port": 5000},
}

// Port is -1 for one that is off.
func (c Container) Port(key string) int {
	port, _ := strconv.Atoi(c.Conf(key))
	return cmp.Or(port, defaultPorts[c.Role()][key], -1)
}

// Ports are those that Doris opens, by their keys in the conf.
func (c Container) Ports() map[string]int {
	ports := map[string]int{}
	for key := range defaultPorts[c.Role()] {
		ports[key] = c.Port(key)
	}

	return ports
}

// host is what the node calls itself. A mounted fe.conf loses the enable_fqdn_mode that the scripts append.
// Source: fe_entrypoint.sh, fe_disaggregated_entrypoint.sh, be_entrypoint.sh.
func (c Container) host() string {
	_, mounted := c.confFile()
	if c.Role() == FE && mounted && c.Conf("enable_fqdn_mode") != "true" || c.Role() != FE && c.Env["HOST_TYPE"] == "IP" {
		return c.IP
	}

	return c.FQDN
}

// DataDirs hold an FE's metadata, or a BE's tablets.
// Source: Config.java, options.cpp.
func (c Container) DataDirs() (dirs []string) {
	if c.Role() == FE {
		return []string{path.Clean(cmp.Or(c.Conf("meta_dir"), DefaultMetaDir))}
	}

	if c.Role() != BE {
		return nil
	}

	for entry := range strings.SplitSeq(cmp.Or(c.Conf("storage_root_path"), Root+"/be/storage"), ";") {
		if dir, _, _ := strings.Cut(entry, ","); strings.TrimSpace(dir) != "" {
			dirs = append(dirs, path.Clean(strings.Trim(dir, ` "'`)))
		}
	}

	return dirs
}

// LogDirs hold a BE's group-commit log. Source: wal_manager.cpp.
func (c Container) LogDirs() (dirs []string) {
	if c.Role() != BE {
		return nil
	}

	for dir := range strings.SplitSeq(c.Conf("group_commit_wal_path"), ";") {
		if strings.TrimSpace(dir) != "" {
			dirs = append(dirs, path.Clean(strings.TrimSpace(dir)))
		}
	}

	if len(dirs) > 0 {
		return dirs
	}

	for _, dir := range c.DataDirs() {
		dirs = append(dirs, dir+"/wal")
	}

	return dirs
}

// VolumeOf returns the volume that a directory is on, and its path there.
func (c Container) VolumeOf(dir string) (volume, within string) {
	for mount := path.Clean(dir); len(mount) > 1; mount = path.Dir(mount) {
		if volume, found := c.Volumes[mount]; found {
			return volume, strings.TrimPrefix(path.Clean(dir), mount)
		}
	}

	return c.ID, dir
}

// place identifies directories by their volumes, and so is equal for the next pod on the same claims.
func (c Container) place(dirs ...string) (key string) {
	for _, dir := range dirs {
		volume, within := c.VolumeOf(dir)
		key += "<" + volume + ">" + within
	}

	return key
}

// annotation reads the downward API's file.
func (c Container) annotation(key string) (value string, found bool) {
	for line := range strings.Lines(c.Files["/etc/podinfo/annotations"]) {
		if value, found := strings.CutPrefix(line, key+"="); found {
			return strings.Trim(value, "\"\n"), true
		}
	}

	return "", false
}
