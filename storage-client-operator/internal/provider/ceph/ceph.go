// Package ceph drives Ceph's own commands. Every change may be repeated.
package ceph

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Location is where one share's data is: an RBD namespace, or a subvolume group and its RADOS namespace.
type Location struct {
	Name, Pool string
	// FileSystem is empty for block storage.
	FileSystem string
}

// Inspection is what Ceph has of a Place.
type Inspection struct {
	// Exists is true of any part of it, and Complete once it is fit to be used.
	Exists, Complete bool
	// Limit is a subvolume group's quota in bytes, or 0.
	Limit int64
	// MetadataPool is that of the file system.
	MetadataPool string
	// Users are by name, without "client.".
	Users map[string]User
}

// User is one of Ceph's.
type User struct {
	Key  string
	Caps Caps
}

// Usage is what a Place holds.
type Usage struct {
	// Used is in bytes. It includes what only snapshots and clones still need.
	Used int64
	// Provisioned is the sum of the volumes' sizes, which is what they can grow to.
	Provisioned int64
	// Volumes leaves out the images that ceph-csi makes for snapshots and clones.
	Volumes int32
}

// ErrErasing is Purge's answer while Ceph erases images in the background.
var ErrErasing = errors.New("images are still being erased")

// Cluster is a Ceph cluster, as its administrator.
type Cluster interface {
	// Monitors are NAME=HOST:PORT.
	Monitors(context.Context) ([]string, error)
	// Inspect reads nothing that a tenant has stored, so no tenant can make it slow or make it fail.
	Inspect(context.Context, Location) (Inspection, error)
	Measure(context.Context, Location) (Usage, error)
	// Prepare makes a Place complete, with that Limit.
	Prepare(ctx context.Context, place Location, limit int64) error
	// Grant creates a user.
	Grant(ctx context.Context, user string, caps Caps) error
	// SetCaps changes a user who exists, and keeps the key.
	SetCaps(ctx context.Context, user string, caps Caps) error
	// Revoke removes a user, which stops only new connections.
	Revoke(ctx context.Context, user string) error
	// Connections are those of the Place's users, removed ones included. With holders it also looks for
	// connections that no monitor knows any more. With an error it returns those that it did find.
	Connections(ctx context.Context, place Location, withHolders bool) ([]Connection, error)
	// Disconnect has the OSDs and the metadata servers refuse these connections from now on.
	Disconnect(context.Context, []Connection) error
	// Purge erases a Place. It may take several calls.
	Purge(context.Context, Location) error
}

// Commands is the Cluster that /etc/ceph, CEPH_CONF and CEPH_ARGS lead to.
type Commands struct {
	// Env is added to the process's own.
	Env []string
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`)

// CheckNames refuses any that a command, or a capability, could take for more than a name. Tenants name their
// own images and subvolumes, so that holds for what Ceph lists too.
func CheckNames(names ...string) error {
	for _, name := range names {
		if !plainName.MatchString(name) {
			return fmt.Errorf("%.60q is no plain name of letters, digits, dots, hyphens and underscores", name)
		}
	}

	return nil
}

func (p Location) check() error { return CheckNames(p.Name, p.Pool, cmp.Or(p.FileSystem, "block")) }

// failure has the command's exit code, which is an errno.
type failure struct {
	errno syscall.Errno
	text  string
}

func (f failure) Error() string { return f.text }

func unless(errno syscall.Errno, err error) error {
	if failed, is := errors.AsType[failure](err); is && failed.errno == errno {
		return nil
	}

	return err
}

// run runs one of Ceph's programs, and asks it for JSON if there is somewhere to put that.
func (c Commands) run(ctx context.Context, into any, program string, args ...string) error {
	if into != nil {
		args = append(args, "--format=json")
	}

	name := strings.Join(append([]string{program}, args[:min(len(args), 3)]...), " ")

	return c.execute(ctx, into, name, program, args)
}

// execute keeps the program's output out of its errors, since that may have keys.
func (c Commands) execute(ctx context.Context, into any, name, program string, args []string) error {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Env = append(os.Environ(), c.Env...)
	command.Stderr = &complaint
	command.WaitDelay = time.Second
	output, err := command.Output()
	exit, failed := errors.AsType[*exec.ExitError](err)

	if ctx.Err() != nil {
		return fmt.Errorf("Ceph does not answer %.60s in time", name) //nolint:staticcheck // It is a name.
	}

	if failed {
		// The last line is the verdict. Those before it have times in them.
		lines := strings.Split(strings.TrimSpace(complaint.String()), "\n")
		return failure{syscall.Errno(exit.ExitCode()), fmt.Sprintf("%.60s: %.300s", name, lines[len(lines)-1])} //nolint:gosec // 255 at most.
	}

	if err == nil && into != nil && json.Unmarshal(output, into) != nil {
		return fmt.Errorf("%s has not printed the JSON that was expected", name)
	}

	return err
}

// Monitors prefers each one's address for the newer protocol.
func (c Commands) Monitors(ctx context.Context) (monitors []string, err error) {
	var dump struct {
		Mons []struct {
			Name  string
			Addrs struct{ Addrvec []struct{ Type, Addr string } } `json:"public_addrs"`
		}
	}

	err = c.askMonitors(ctx, &dump, "mon dump")

	for _, monitor := range dump.Mons {
		if all := monitor.Addrs.Addrvec; len(all) > 0 {
			monitors = append(monitors, monitor.Name+"="+all[max(0, slices.IndexFunc(all, func(a struct{ Type, Addr string }) bool { return a.Type == "v2" }))].Addr)
		}
	}

	slices.Sort(monitors)

	return monitors, err
}

// Inspect finds the users whose names begin with the Place's.
func (c Commands) Inspect(ctx context.Context, place Location) (found Inspection, err error) {
	var users struct {
		Dump []struct {
			Entity string
			User
		} `json:"auth_dump"`
	}
	if err = place.check(); err == nil {
		err = c.askMonitors(ctx, &users, "auth ls")
	}

	if err != nil {
		return found, err
	}

	if place.FileSystem == "" {
		found, err = c.inspectImages(ctx, place)
	} else {
		found, err = c.inspectGroup(ctx, place)
	}

	found.Users = map[string]User{}
	for _, user := range users.Dump {
		if strings.HasPrefix(user.Entity, "client."+place.Name+"-") {
			found.Users[strings.TrimPrefix(user.Entity, "client.")] = user.User
		}
	}

	return found, err
}

// Measure implements Cluster.
func (c Commands) Measure(ctx context.Context, place Location) (Usage, error) {
	if err := place.check(); err != nil {
		return Usage{}, err
	}

	script := measureImagesScript
	args := []string{place.Pool, place.Name}
	if place.FileSystem != "" {
		script = measureFilesScript
		args = []string{place.FileSystem, place.dir()}
	}

	var usage Usage
	err := c.runScript(ctx, &usage, "the measurement", script, args...)

	return usage, err
}

// Prepare implements Cluster.
func (c Commands) Prepare(ctx context.Context, place Location, limit int64) error {
	if err := place.check(); err != nil {
		return err
	}

	if place.FileSystem != "" {
		return c.prepareGroup(ctx, place, limit)
	}

	return unless(syscall.EEXIST, c.rbd(ctx, place, "namespace", "create"))
}

// Grant implements Cluster.
func (c Commands) Grant(ctx context.Context, user string, caps Caps) error {
	return c.authorize(ctx, "get-or-create", user, caps)
}

// SetCaps implements Cluster.
func (c Commands) SetCaps(ctx context.Context, user string, caps Caps) error {
	return c.authorize(ctx, "caps", user, caps)
}

func (c Commands) authorize(ctx context.Context, verb, user string, caps Caps) error {
	if err := CheckNames(user); err != nil {
		return err
	}

	return c.run(ctx, nil, "ceph", append([]string{"auth", verb, "client." + user}, caps.args()...)...)
}

// Revoke implements Cluster.
func (c Commands) Revoke(ctx context.Context, user string) error {
	if err := CheckNames(user); err != nil {
		return err
	}

	return unless(syscall.ENOENT, c.run(ctx, nil, "ceph", "auth", "rm", "client."+user))
}

// Purge implements Cluster.
func (c Commands) Purge(ctx context.Context, place Location) error {
	if err := place.check(); err != nil {
		return err
	}

	if place.FileSystem != "" {
		return c.purgeGroup(ctx, place)
	}

	return c.purgeImages(ctx, place)
}
