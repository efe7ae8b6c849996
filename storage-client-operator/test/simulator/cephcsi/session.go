package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// cluster is an entry of the driver's config, as in util/csiconfig.go.
type cluster struct {
	ClusterID   string
	Monitors    []string
	RBD, CephFS struct{ RadosNamespace, SubvolumeGroup string }
}

// session is one call's login to Ceph, and where that call's volume is.
type session struct {
	cluster
	user string
	key  string

	// locationID is the ID of the pool, or of the file system.
	locationID int64
	fileSystem string

	// The journal is in this pool and namespace. For RBD, so are the images.
	pool      string
	namespace string
}

// driver is what the three services share.
type driver struct {
	options
	backend backend
}

// login takes the user from a Secret, as util/credentials.go does.
func (d driver) login(clusterID string, secret map[string]string) (*session, error) {
	text, err := os.ReadFile(d.configFile)
	if err != nil {
		return nil, err
	}

	var clusters []cluster
	if err := json.Unmarshal(text, &clusters); err != nil {
		return nil, fmt.Errorf("reading %s: %w", d.configFile, err)
	}

	user := cmp.Or(secret["userID"], secret["adminID"])
	key := cmp.Or(secret["userKey"], secret["adminKey"])
	if user == "" || key == "" {
		return nil, errors.New("the Secret has no user or no key")
	}

	for _, entry := range clusters {
		if entry.ClusterID == clusterID {
			return &session{cluster: entry, user: user, key: key}, nil
		}
	}

	return nil, fmt.Errorf("the config has no cluster %q", clusterID)
}

// loginByHandle logs in to the cluster of a volume or a snapshot, and returns its UUID.
func (d driver) loginByHandle(
	ctx context.Context, handle string, secret map[string]string,
) (*session, string, error) {
	parsed, err := parseHandle(handle)
	if err != nil {
		return nil, "", err
	}

	sess, err := d.login(parsed.clusterID, secret)
	if err != nil {
		return nil, "", err
	}

	sess.locationID = parsed.locationID
	if err := d.backend.locate(ctx, sess, nil); err != nil {
		return nil, "", err
	}

	return sess, parsed.uuid, nil
}

// openVolume logs in, and finds a volume by its handle.
func (d driver) openVolume(ctx context.Context, handle string, secret map[string]string) (*session, volume, error) {
	sess, uuid, err := d.loginByHandle(ctx, handle, secret)
	if err != nil {
		return nil, volume{}, err
	}

	found, err := sess.findVolume(ctx, uuid)
	if err != nil {
		return nil, volume{}, err
	}

	return sess, found, nil
}

// output runs one of Ceph's programs with nothing but the monitors and the session's key.
func (s *session) output(ctx context.Context, program string, args ...string) (string, error) {
	login := []string{
		"--conf=/dev/null", "--keyring=/dev/null", "--client-mount-timeout=30",
		"-m", strings.Join(s.Monitors, ","), "--id", s.user,
	}

	var stderr bytes.Buffer

	command := exec.CommandContext(ctx, program, append(login, args...)...)
	command.Env = append(os.Environ(), "CEPH_ARGS=--key="+s.key)
	command.Stderr = &stderr

	stdout, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w: %s", program, strings.Join(args, " "), err, &stderr)
	}

	return strings.TrimSpace(string(stdout)), nil
}

func (s *session) run(ctx context.Context, program string, args ...string) error {
	_, err := s.output(ctx, program, args...)

	return err
}

// runJSON asks a program for JSON, and decodes that.
func (s *session) runJSON(ctx context.Context, into any, program string, args ...string) error {
	stdout, err := s.output(ctx, program, append(args, "--format=json")...)
	if err != nil {
		return err
	}

	return json.Unmarshal([]byte(stdout), into)
}

// ignoreErrno returns nil for the error of a program that has exited with that errno, so that a step can be repeated.
func ignoreErrno(errno syscall.Errno, err error) error {
	exit, exited := errors.AsType[*exec.ExitError](err)
	if exited && exit.ExitCode() == int(errno) {
		return nil
	}

	return err
}
