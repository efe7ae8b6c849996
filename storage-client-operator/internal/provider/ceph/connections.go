package ceph

import (
	"context"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"time"
)

const disconnectTimeout = 30 * time.Second

// Search says where Connections looks.
type Search int

const (
	// AtMonitors finds the connections that have a session with a monitor.
	AtMonitors Search = iota
	// AtMonitorsAndVolumes also finds connections by the images that they have open, and by their mounts. That is
	// slower, but includes connections that no monitor knows any more.
	AtMonitorsAndVolumes
)

// Connection is one client of Ceph: a process, or a mount in a kernel.
type Connection struct {
	// Address is HOST:PORT/NONCE.
	Address string
	// User is empty for a connection that is known only by an image that it has open.
	User string
	// Blocked is true if the connection is on the blocklist, with an entry that does not expire soon.
	Blocked bool
}

// Host returns the connection's IP address, or the zero value if the address cannot be parsed.
func (c Connection) Host() netip.Addr {
	hostAndPort, _, _ := strings.Cut(c.Address, "/")

	parsed, err := netip.ParseAddrPort(hostAndPort)
	if err != nil {
		return netip.Addr{}
	}

	return parsed.Addr().Unmap()
}

// CanBeBlockedAlone reports whether a blocklist entry for the connection would shut out nobody else.
func (c Connection) CanBeBlockedAlone() bool {
	hostAndPort, nonceText, _ := strings.Cut(c.Address, "/")

	// Only Ceph's own daemons have a port.
	parsed, err := netip.ParseAddrPort(hostAndPort)
	if err != nil || parsed.Port() != 0 {
		return false
	}

	// In the blocklist, an address without a nonce stands for the whole host.
	nonce, err := strconv.ParseUint(nonceText, 10, 32)

	return err == nil && nonce != 0
}

// Connections implements Cluster.
func (c Commands) Connections(ctx context.Context, location Location, search Search) ([]Connection, error) {
	if err := location.checkNames(); err != nil {
		return nil, err
	}

	// The monitors are asked alone first. The wider search may hang on a metadata server or an image, and the
	// caller then still gets these connections.
	atMonitors, err := c.listConnections(ctx, location.Name)
	if err != nil {
		return nil, err
	}

	if search == AtMonitors {
		return atMonitors, nil
	}

	args := []string{location.Name, "images", location.Pool}
	if !location.IsBlock() {
		args = []string{location.Name, "files", location.FileSystem}
	}

	all, err := c.listConnections(ctx, args...)
	if err != nil {
		return atMonitors, err
	}

	return all, nil
}

func (c Commands) listConnections(ctx context.Context, args ...string) ([]Connection, error) {
	var connections []Connection
	if err := c.runScript(ctx, &connections, "the listing of connections", listConnectionsScript, args...); err != nil {
		return nil, err
	}

	return connections, nil
}

// Disconnect implements Cluster. It refuses a connection that cannot be blocked alone.
func (c Commands) Disconnect(ctx context.Context, connections []Connection) error {
	var addresses []string
	for _, connection := range connections {
		if !connection.CanBeBlockedAlone() {
			return fmt.Errorf("%.60q is not the address of one connection", connection.Address)
		}

		addresses = append(addresses, connection.Address)
	}

	ctx, cancel := context.WithTimeout(ctx, disconnectTimeout)
	defer cancel()

	return c.runScript(ctx, nil, "the blocklisting of connections", disconnectScript, addresses...)
}
