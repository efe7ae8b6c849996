package ceph

import (
	"context"
	"strings"
	"syscall"
)

// entityPrefix turns a user's name into the name that `ceph auth` uses.
const entityPrefix = "client."

// listUsers returns the users whose names begin with the location's name and a hyphen.
func (c Commands) listUsers(ctx context.Context, location Location) (map[string]User, error) {
	var listing struct {
		Entries []struct {
			Entity string
			User
		} `json:"auth_dump"`
	}
	if err := c.askMonitors(ctx, &listing, "auth ls"); err != nil {
		return nil, err
	}

	users := map[string]User{}
	for _, entry := range listing.Entries {
		name, isClient := strings.CutPrefix(entry.Entity, entityPrefix)
		if isClient && strings.HasPrefix(name, location.Name+"-") {
			users[name] = entry.User
		}
	}

	return users, nil
}

// Grant implements Cluster.
func (c Commands) Grant(ctx context.Context, user string, caps Caps) error {
	return c.auth(ctx, "get-or-create", user, caps.args()...)
}

// SetCaps implements Cluster.
func (c Commands) SetCaps(ctx context.Context, user string, caps Caps) error {
	return c.auth(ctx, "caps", user, caps.args()...)
}

// Revoke implements Cluster.
func (c Commands) Revoke(ctx context.Context, user string) error {
	err := c.auth(ctx, "rm", user)

	return ignoreErrno(err, syscall.ENOENT)
}

// auth runs `ceph auth VERB` for a user.
func (c Commands) auth(ctx context.Context, verb, user string, args ...string) error {
	if err := CheckNames(user); err != nil {
		return err
	}

	command := append([]string{"auth", verb, entityPrefix + user}, args...)

	return c.run(ctx, nil, "ceph", command...)
}
