package engine

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// Root is the directory in which the images have Doris and their scripts.
const Root = "/opt/apache-doris"

// Container is everything that an image's entry point can see.
type Container struct {
	// ID is new each time that the container starts.
	ID string

	Namespace string
	Pod       string
	IP        string
	FQDN      string
	Image     string

	// Command is the entry point, followed by its arguments.
	Command []string
	Env     map[string]string
	// Files holds the contents of the mounted files, by path.
	Files map[string]string
	// Volumes holds an identifier of the volume at each mount path. Data that is on no volume ends with the container.
	Volumes map[string]string

	// Unreachable holds those of the container's Peers to which the network does not let it connect.
	Unreachable []string
	// RoleFileLinked is true if an FE's default meta_dir has a link to the image/ROLE in its real meta_dir.
	RoleFileLinked bool
}

// Role is the program that an entry point starts.
type Role string

// The values of Role.
const (
	FE          Role = "fe"
	BE          Role = "be"
	Broker      Role = "broker"
	MetaService Role = "ms"
)

// mode is a type of cluster.
type mode int

const (
	// modeClassic keeps tablets on the backends.
	modeClassic mode = iota
	// modeCloud is today's disaggregated cluster, whose nodes join by SQL.
	modeCloud
	// modeRegistered is the disaggregated cluster of mid-2024, whose pods register at the meta service.
	modeRegistered
)

var entryPointPattern = regexp.MustCompile(`^` + Root + `/(fe|be|broker|(?:fe|be|ms)_disaggregated)_entrypoint\.sh$`)

// Role returns the program that the container's entry point starts, or "" if no image has that entry point.
func (c Container) Role() Role {
	if len(c.Command) == 0 || !entryPointPattern.MatchString(c.Command[0]) {
		return ""
	}

	role, _, _ := strings.Cut(path.Base(c.Command[0]), "_")

	return Role(role)
}

func (c Container) mode() mode {
	switch {
	case !strings.Contains(c.Command[0], "_disaggregated_"):
		return modeClassic
	case c.Env["INSTANCE_ID"] != "" && c.firstArgument() == "":
		return modeRegistered
	default:
		return modeCloud
	}
}

// firstArgument returns the entry point's first argument, or "". For most entry points, that is the FEs' hosts.
func (c Container) firstArgument() string {
	if len(c.Command) < 2 {
		return ""
	}

	return c.Command[1]
}

// isRecycler reports whether a meta service's container runs the recycler, which serves no API.
func (c Container) isRecycler() bool {
	return c.firstArgument() == "recycler"
}

// Group returns the name of the pod's StatefulSet.
func (c Container) Group() string {
	dash := strings.LastIndex(c.Pod, "-")
	if dash < 0 {
		return ""
	}

	return c.Pod[:dash]
}

// Ordinal returns the number at the end of the pod's name.
func (c Container) Ordinal() int {
	dash := strings.LastIndex(c.Pod, "-")
	ordinal, _ := strconv.Atoi(c.Pod[dash+1:])

	return ordinal
}

// Peers returns the addresses that the entry point calls: those of its FEs, and that of its meta service.
// Source: fe_entrypoint.sh, be_entrypoint.sh.
func (c Container) Peers() (frontends []string, metaService string) {
	port := cmp.Or(c.Env["FE_QUERY_PORT"], "9030")

	// An FE expects the other FEs at its own query port.
	if c.Role() == FE {
		port = cmp.Or(c.Conf(queryPortKey), port)
	}

	hosts := strings.ReplaceAll(c.firstArgument(), ",", " ")
	for host := range strings.FieldsSeq(hosts) {
		frontends = append(frontends, host+":"+port)
	}

	return frontends, c.Env["MS_ENDPOINT"]
}

// advertisedHost returns what the node calls itself: its IP address or its DNS name.
// Source: fe_entrypoint.sh, fe_disaggregated_entrypoint.sh, be_entrypoint.sh.
func (c Container) advertisedHost() string {
	usesIP := c.Env["HOST_TYPE"] == "IP"

	// The scripts append enable_fqdn_mode to the image's fe.conf, but that is lost if an fe.conf is mounted.
	if c.Role() == FE {
		usesIP = c.hasMountedConf() && c.Conf("enable_fqdn_mode") != "true"
	}

	if usesIP {
		return c.IP
	}

	return c.FQDN
}

// annotation returns an annotation of the pod, from the file of the downward API.
func (c Container) annotation(key string) (value string, found bool) {
	for line := range strings.Lines(c.Files["/etc/podinfo/annotations"]) {
		if quoted, matches := strings.CutPrefix(line, key+"="); matches {
			return strings.Trim(quoted, "\"\n"), true
		}
	}

	return "", false
}

// account returns the account with which the entry point logs in. As in the shell, a file loses its final newlines.
// Source: fe_entrypoint.sh.
func (c Container) account() (user, password string) {
	user = cmp.Or(c.Env["USER"], rootUser)
	if text, found := c.Files["/etc/basic_auth/username"]; found {
		user = strings.TrimRight(text, "\n")
	}

	password = c.Env["PASSWD"]
	if text, found := c.Files["/etc/basic_auth/password"]; found {
		password = strings.TrimRight(text, "\n")
	}

	return user, password
}
