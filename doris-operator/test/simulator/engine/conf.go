package engine

import (
	"cmp"
	"path"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// DefaultMetaDir is where an FE keeps its metadata, unless its conf sets meta_dir.
// Source: Config.java.
const DefaultMetaDir = Root + "/fe/doris-meta"

var confFileNames = map[Role]string{
	FE:          "fe.conf",
	BE:          "be.conf",
	Broker:      "apache_hdfs_broker.conf",
	MetaService: "doris_cloud.conf",
}

// confPath returns where the entry point looks for a mounted conf file.
func (c Container) confPath() string {
	role := c.Role()
	dir := c.Env["CONFIGMAP_MOUNT_PATH"]

	// Only these entry points have a default.
	if role == MetaService || c.mode() == modeRegistered {
		dir = cmp.Or(dir, "/etc/doris")
	}

	return path.Join(dir, confFileNames[role])
}

func (c Container) hasMountedConf() bool {
	_, mounted := c.Files[c.confPath()]
	return mounted
}

// customConfPath returns the path of the file that overrides the main conf file. The entry points link it into
// Doris's conf directory, like every mounted file.
// Source: DorisFE.java, doris_main.cpp.
func (c Container) customConfPath() string {
	return path.Join(c.Env["CONFIGMAP_MOUNT_PATH"], string(c.Role())+"_custom.conf")
}

// Conf returns the value of a key in the container's conf files, or "". It shares no code with the operator's
// parser, because it is there to check that parser.
func (c Container) Conf(key string) string {
	text := c.Files[c.confPath()] + "\n" + c.Files[c.customConfPath()]
	text = strings.TrimPrefix(text, "\ufeff")

	// The last line with the key counts.
	value := ""

	for line := range strings.Lines(text) {
		setting, _, _ := strings.Cut(line, "#")
		name, rawValue, _ := strings.Cut(setting, "=")

		if strings.TrimSpace(name) == key {
			value = strings.Trim(strings.TrimSpace(rawValue), `"'`)
		}
	}

	return c.expandVariables(value)
}

// expandVariables replaces environment variables in a value of the conf.
// Source: ConfigBase.java, config.cpp.
func (c Container) expandVariables(value string) string {
	home := Root + "/" + string(c.Role())
	value = strings.NewReplacer("${DORIS_HOME}", home, "$DORIS_HOME", home).Replace(value)

	for name, content := range c.Env {
		value = strings.ReplaceAll(value, "${"+name+"}", content)
	}

	return value
}

func (c Container) usesTLS() bool {
	return c.Conf("enable_tls") == "true"
}

// foundationDB returns a meta service's connection string.
func (c Container) foundationDB() string {
	return cmp.Or(c.Env["FDB_ENDPOINT"], c.Conf("fdb_cluster"))
}

// httpToken returns the token that a meta service demands.
func (c Container) httpToken() string {
	return cmp.Or(c.Conf("http_token"), meta.DefaultToken)
}

// DataDirs returns the directories that hold an FE's metadata, or a BE's tablets.
// Source: Config.java, options.cpp.
func (c Container) DataDirs() []string {
	switch c.Role() {
	case FE:
		metaDir := cmp.Or(c.Conf("meta_dir"), DefaultMetaDir)
		return []string{path.Clean(metaDir)}
	case BE:
		return c.storageDirs()
	default:
		return nil
	}
}

func (c Container) storageDirs() []string {
	list := cmp.Or(c.Conf("storage_root_path"), Root+"/be/storage")

	var dirs []string

	for entry := range strings.SplitSeq(list, ";") {
		// Options such as medium:ssd follow a comma.
		dir, _, _ := strings.Cut(entry, ",")
		if strings.TrimSpace(dir) != "" {
			dirs = append(dirs, path.Clean(strings.Trim(dir, ` "'`)))
		}
	}

	return dirs
}

// LogDirs returns the directories that hold a BE's group-commit log.
// Source: wal_manager.cpp.
func (c Container) LogDirs() []string {
	if c.Role() != BE {
		return nil
	}

	var dirs []string

	for entry := range strings.SplitSeq(c.Conf("group_commit_wal_path"), ";") {
		dir := strings.TrimSpace(entry)
		if dir != "" {
			dirs = append(dirs, path.Clean(dir))
		}
	}

	if len(dirs) > 0 {
		return dirs
	}

	for _, dir := range c.storageDirs() {
		dirs = append(dirs, dir+"/wal")
	}

	return dirs
}
