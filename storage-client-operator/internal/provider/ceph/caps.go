package ceph

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
)

// Caps are a user's capabilities, by the kind of daemon that enforces them.
type Caps map[string]string

// Role is what one of ceph-csi's two keys for a Place is used for.
type Role struct {
	// Provisioner is false for the key of the nodes, which mount volumes but cannot manage them.
	Provisioner bool
	// Networks hold the consumer's nodes. Without any, a block key cannot fence a node.
	Networks []netip.Prefix
	// MayUnfence lets a block provisioner lift the fence of a node in the Networks.
	MayUnfence bool
}

// The manager's commands that ceph-csi sends for file volumes. It gives up if any is refused.
var (
	provisionerCommands = []string{
		"subvolume create", "subvolume rm", "subvolume resize", "subvolume info", "subvolume getpath",
		"subvolume metadata set", "subvolume metadata rm", "subvolume metadata ls",
		"subvolume snapshot create", "subvolume snapshot rm", "subvolume snapshot info",
		"subvolume snapshot metadata set", "subvolume snapshot metadata rm", "subvolume snapshot metadata ls",
		"clone status",
	}
	nodeCommands = []string{
		"subvolume getpath", "subvolume info", "subvolume metadata set",
		"subvolume snapshot info", "subvolume snapshot metadata set",
	}
)

// CapsFor confines a user to a Place. The metadata pool is that of its file system, if it has one.
func CapsFor(place Location, metadataPool string, role Role) Caps {
	if place.FileSystem == "" {
		return blockCaps(place, role)
	}

	return fileCaps(place, metadataPool, role)
}

func blockCaps(place Location, role Role) Caps {
	confined := fmt.Sprintf("profile rbd pool=%s namespace=%s", place.Pool, place.Name)
	caps := Caps{"mon": blockMonitorCap(role), "osd": confined}

	if role.Provisioner {
		caps["mgr"] = confined
	}

	return caps
}

// blockMonitorCap lets a key blocklist one connection at a time. Without that, nobody could take over the lock
// of a node that has died, and its volumes could never be written again.
func blockMonitorCap(role Role) string {
	const blocklist = `allow command "osd blocklist" with %s addr regex "%s"`

	holders := role.Networks
	if len(holders) == 0 {
		holders = everywhere
	}

	grants := []string{"profile simple-rados-client", fmt.Sprintf(blocklist, "blocklistop=add", connectionPattern(holders))}

	if role.Provisioner && len(role.Networks) > 0 {
		nodes := nodePattern(role.Networks)
		grants = append(grants, fmt.Sprintf(blocklist, "range=range blocklistop=add", nodes))
		if role.MayUnfence {
			grants = append(grants, fmt.Sprintf(blocklist, "range=range blocklistop=rm", nodes))
		}
	}

	return strings.Join(grants, ", ")
}

func fileCaps(place Location, metadataPool string, role Role) Caps {
	allow := func(command string) string {
		words := []string{fmt.Sprintf(`allow command "fs %s" with vol_name=%s group_name=%s`, command, place.FileSystem, place.Name)}
		for _, argument := range namesIn(command) {
			words = append(words, fmt.Sprintf(`%s regex "%s"`, argument, pathElement))
		}

		return strings.Join(words, " ")
	}

	var manager []string
	commands := nodeCommands
	if role.Provisioner {
		manager = []string{allow("subvolume snapshot clone") + " target_group_name=" + place.Name}
		commands = provisionerCommands
	}

	for _, command := range commands {
		manager = append(manager, allow(command))
	}

	const objects = "allow rw pool=%s namespace=%s"

	return Caps{
		"mon": "allow r fsname=" + place.FileSystem,
		"mgr": strings.Join(manager, ", "),
		"mds": fmt.Sprintf("allow rw fsname=%s path=%s", place.FileSystem, place.dir()),
		"osd": fmt.Sprintf(objects+", "+objects, place.Pool, place.Name, metadataPool, place.Name),
	}
}

// pathElement is one element of a path, which keeps a name within its group's directory.
const pathElement = "[A-Za-z0-9][A-Za-z0-9_.-]*"

// namesIn returns a command's arguments that name something within a group. A cap must list exactly those,
// since the manager refuses a command that lacks an argument which the cap constrains.
func namesIn(command string) []string {
	switch {
	case command == "clone status":
		return []string{"clone_name"}
	case command == "subvolume snapshot clone":
		return []string{"sub_name", "snap_name", "target_sub_name"}
	case strings.HasPrefix(command, "subvolume snapshot "):
		return []string{"sub_name", "snap_name"}
	}

	return []string{"sub_name"}
}

// args are the caps as `ceph auth` takes them.
func (c Caps) args() []string {
	var args []string
	for _, daemon := range slices.Sorted(maps.Keys(c)) {
		args = append(args, daemon, c[daemon])
	}

	return args
}
