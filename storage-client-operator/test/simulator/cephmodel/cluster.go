package cephmodel

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
)

// Cluster returns the model as a ceph.Cluster. Each change goes through outside, so that the test kit can count it
// and interrupt it.
func (m *Model) Cluster(outside testkit.Outside) ceph.Cluster {
	return cluster{Model: m, outside: outside}
}

type cluster struct {
	*Model
	outside testkit.Outside
}

// whileUp runs the action under the model's lock, or fails if Ceph is down.
func (c cluster) whileUp(action func()) error {
	c.mu.Lock()
	defer c.mu.Unlock()

	if c.down {
		return errors.New("the model's Ceph is down")
	}

	action()

	return nil
}

// change is whileUp for an action that changes Ceph. The effect describes it to the test kit.
func (c cluster) change(effect string, action func()) error {
	return c.outside(effect, func() error { return c.whileUp(action) })
}

func belongsTo(location ceph.Location, user string) bool {
	return strings.HasPrefix(user, location.Name+"-")
}

func (c cluster) Monitors(context.Context) ([]string, error) {
	var monitors []string
	err := c.whileUp(func() { monitors = []string{"a=192.0.2.1:3300"} })

	return monitors, err
}

func (c cluster) Inspect(_ context.Context, location ceph.Location) (ceph.Inspection, error) {
	var inspection ceph.Inspection

	err := c.whileUp(func() {
		inspection = c.locations[location.Name]
		if !location.IsBlock() {
			inspection.MetadataPool = localceph.MetadataPool
		}

		inspection.Users = map[string]ceph.User{}
		for name, user := range c.users {
			if belongsTo(location, name) {
				inspection.Users[name] = user
			}
		}
	})

	return inspection, err
}

func (c cluster) Measure(_ context.Context, location ceph.Location) (ceph.Usage, error) {
	c.mu.Lock()
	defer c.mu.Unlock()

	if c.down || c.measureFails {
		return ceph.Usage{}, errors.New("the model's Ceph does not answer the measurement in time")
	}

	return c.usage[location.Name], nil
}

func (c cluster) Prepare(_ context.Context, location ceph.Location, limit int64) error {
	return c.change(fmt.Sprint("prepare ", location.Name, limit), func() {
		prepared := c.locations[location.Name]
		prepared.Exists = true
		prepared.Complete = true

		if !location.IsBlock() {
			prepared.Limit = limit
		}

		c.locations[location.Name] = prepared
		c.pools[location.Name] = location.Pool
	})
}

func (c cluster) Purge(_ context.Context, location ceph.Location) error {
	return c.change("purge "+location.Name, func() {
		delete(c.locations, location.Name)
		delete(c.pools, location.Name)
		delete(c.usage, location.Name)

		c.purged = append(c.purged, location.Name)
	})
}

// Grant derives the key and the connection's nonce from the user's name, so that two runs give the same results.
func (c cluster) Grant(_ context.Context, user string, caps ceph.Caps) error {
	key := fmt.Sprintf("AQ%.16x==", sha256.Sum256([]byte(user)))
	address := fmt.Sprint("192.0.2.7:0/", crc32.ChecksumIEEE([]byte(user)))

	return c.change("grant "+user, func() {
		c.users[user] = ceph.User{Key: key, Caps: caps}

		if strings.HasSuffix(user, "-node") {
			c.connections[user] = ceph.Connection{Address: address, User: user}
		}
	})
}

func (c cluster) SetCaps(_ context.Context, user string, caps ceph.Caps) error {
	return c.change(fmt.Sprint("set the caps of ", user, caps), func() {
		if existing, exists := c.users[user]; exists {
			c.users[user] = ceph.User{Key: existing.Key, Caps: caps}
		}
	})
}

// Revoke leaves the user's connection open, as Ceph does.
func (c cluster) Revoke(_ context.Context, user string) error {
	return c.change("revoke "+user, func() { delete(c.users, user) })
}

func (c cluster) Connections(_ context.Context, location ceph.Location, _ ceph.Search) ([]ceph.Connection, error) {
	c.mu.Lock()
	defer c.mu.Unlock()

	if c.down || c.listingFails {
		return nil, errors.New("the model's monitor does not list its sessions")
	}

	var connections []ceph.Connection
	for _, user := range slices.Sorted(maps.Keys(c.connections)) {
		if belongsTo(location, user) {
			connections = append(connections, c.connections[user])
		}
	}

	return connections, nil
}

func (c cluster) Disconnect(_ context.Context, connections []ceph.Connection) error {
	return c.change(fmt.Sprint("disconnect ", connections), func() {
		for _, connection := range connections {
			connection.Blocked = true
			c.connections[connection.User] = connection
		}
	})
}
