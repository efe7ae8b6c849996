package ceph

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
)

// Caps are a user's capabilities, by the kind of daemon that enforces them: mon, mgr, osd or mds.
type Caps map[string]string

// Role says what a user is for. ceph-csi has two users for each Location.
type Role struct {
	// Provisioner is true for the user who manages volumes, and false for the one with whom nodes mount them.
	Provisioner bool
	// Networks contain the consumer's nodes. Without any, the user of a block share cannot fence a node.
	Networks []netip.Prefix
	// MayUnfence lets the provisioner of a block share lift the fence of a node in the Networks.
	MayUnfence bool
}

// These are the manager's commands that ceph-csi sends for file volumes. It gives up if any of them is refused.
var (
	provisionerCommands = []string{
		"subvolume create",
		"subvolume rm",
		"subvolume resize",
		"subvolume info",
		"subvolume getpath",
		"subvolume metadata set",
		"subvolume metadata rm",
		"subvolume metadata ls",
		"subvolume snapshot create",
		"subvolume snapshot rm",
		"subvolume snapshot info",
		"subvolume snapshot metadata set",
		"subvolume snapshot metadata rm",
		"subvolume snapshot metadata ls",
		"clone status",
	}

	nodeCommands = []string{
		"subvolume getpath",
		"subvolume info",
		"subvolume metadata set",
		"subvolume snapshot info",
		"subvolume snapshot metadata set",
	}
)

const (
	// cloneCommand is a provisioner's command too. Unlike the others, it names a second group.
	cloneCommand = "subvolume snapshot clone"

	// pathElementPattern matches one element of a path, so that a name stays within its group's directory.
	pathElementPattern = "[A-Za-z0-9][A-Za-z0-9_.-]*"
)

// CapsFor returns caps that confine a user to a location. The metadata pool matters only for a file share.
func CapsFor(location Location, metadataPool string, role Role) Caps {
	if location.IsBlock() {
		return blockCaps(location, role)
	}

	return fileCaps(location, metadataPool, role)
}

func blockCaps(location Location, role Role) Caps {
	ownNamespace := fmt.Sprintf("profile rbd pool=%s namespace=%s", location.Pool, location.Name)

	caps := Caps{
		"mon": blockMonitorCap(role),
		"osd": ownNamespace,
	}

	if role.Provisioner {
		caps["mgr"] = ownNamespace
	}

	return caps
}

// blockMonitorCap lets every user blocklist one connection at a time. Without that, nobody could take over the lock
// of a node that has died, and its volumes could never be written again.
func blockMonitorCap(role Role) string {
	networks := role.Networks
	if len(networks) == 0 {
		networks = allAddresses
	}

	grants := []string{
		"profile simple-rados-client",
		allowBlocklist("blocklistop=add", connectionPattern(networks)),
	}

	mayFence := role.Provisioner && len(role.Networks) > 0
	if mayFence {
		grants = append(grants, allowBlocklist("range=range blocklistop=add", nodePattern(role.Networks)))
	}

	if mayFence && role.MayUnfence {
		grants = append(grants, allowBlocklist("range=range blocklistop=rm", nodePattern(role.Networks)))
	}

	return strings.Join(grants, ", ")
}

func allowBlocklist(arguments, addressPattern string) string {
	return fmt.Sprintf(`allow command "osd blocklist" with %s addr regex "%s"`, arguments, addressPattern)
}

func fileCaps(location Location, metadataPool string, role Role) Caps {
	const allowObjects = "allow rw pool=%s namespace=%s"

	fileContents := fmt.Sprintf(allowObjects, location.Pool, location.Name)
	journal := fmt.Sprintf(allowObjects, metadataPool, location.Name)

	return Caps{
		"mon": "allow r fsname=" + location.FileSystem,
		"mgr": fileManagerCap(location, role),
		"mds": fmt.Sprintf("allow rw fsname=%s path=%s", location.FileSystem, location.groupDirectory()),
		"osd": fileContents + ", " + journal,
	}
}

func fileManagerCap(location Location, role Role) string {
	var grants []string

	commands := nodeCommands
	if role.Provisioner {
		commands = provisionerCommands
		grants = append(grants, allowInGroup(location, cloneCommand)+" target_group_name="+location.Name)
	}

	for _, command := range commands {
		grants = append(grants, allowInGroup(location, command))
	}

	return strings.Join(grants, ", ")
}

// allowInGroup grants one `ceph fs` command, for the subvolumes of one group.
func allowInGroup(location Location, command string) string {
	const allow = `allow command "fs %s" with vol_name=%s group_name=%s`

	words := []string{fmt.Sprintf(allow, command, location.FileSystem, location.Name)}
	for _, argument := range nameArguments(command) {
		words = append(words, fmt.Sprintf(`%s regex "%s"`, argument, pathElementPattern))
	}

	return strings.Join(words, " ")
}

// nameArguments returns a command's arguments that name something within a group. A cap must list exactly those,
// because the manager refuses a command that lacks an argument which the cap constrains.
func nameArguments(command string) []string {
	switch {
	case command == "clone status":
		return []string{"clone_name"}
	case command == cloneCommand:
		return []string{"sub_name", "snap_name", "target_sub_name"}
	case strings.HasPrefix(command, "subvolume snapshot "):
		return []string{"sub_name", "snap_name"}
	default:
		return []string{"sub_name"}
	}
}

// args returns the caps as arguments for `ceph auth`.
func (c Caps) args() []string {
	var args []string
	for _, daemon := range slices.Sorted(maps.Keys(c)) {
		args = append(args, daemon, c[daemon])
	}

	return args
}
