package ceph

import (
	"context"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"time"
)

const disconnectDeadline = 30 * time.Second

// Connection is one client of Ceph's: a process, or a kernel's mount.
type Connection struct {
	// Address is HOST:PORT/NONCE.
	Address string
	// User is empty for a connection that is known only by an image that it holds open.
	User string
	// Blocked is true once it is on the blocklist for good.
	Blocked bool
}

// Host is the zero address if the connection has none that can be read.
func (c Connection) Host() netip.Addr {
	socket, _, _ := strings.Cut(c.Address, "/")
	parsed, _ := netip.ParseAddrPort(socket)

	return parsed.Addr().Unmap()
}

// CanBeBlockedAlone is false if an entry for it could shut out somebody else. The blocklist takes an address
// without a nonce for the whole host, and only Ceph's daemons have a port.
func (c Connection) CanBeBlockedAlone() bool {
	socket, digits, _ := strings.Cut(c.Address, "/")

	parsed, err := netip.ParseAddrPort(socket)
	if err != nil || parsed.Port() != 0 {
		return false
	}

	nonce, err := strconv.ParseUint(digits, 10, 32)

	return err == nil && nonce != 0
}

// Connections implements Cluster.
func (c Commands) Connections(ctx context.Context, place Location, withHolders bool) ([]Connection, error) {
	const purpose = "the listing of connections"

	if err := place.check(); err != nil {
		return nil, err
	}

	// These are listed by themselves first, since a metadata server or an image may keep the rest waiting.
	var atMonitors []Connection
	err := c.runScript(ctx, &atMonitors, purpose, listConnectionsScript, place.Name)
	if err != nil || !withHolders {
		return atMonitors, err
	}

	args := []string{place.Name, "images", place.Pool}
	if place.FileSystem != "" {
		args = []string{place.Name, "files", place.FileSystem}
	}

	var all []Connection
	if err := c.runScript(ctx, &all, purpose, listConnectionsScript, args...); err != nil {
		return atMonitors, err
	}

	return all, nil
}

// Disconnect implements Cluster.
func (c Commands) Disconnect(ctx context.Context, connections []Connection) error {
	var addresses []string
	for _, connection := range connections {
		if !connection.CanBeBlockedAlone() {
			return fmt.Errorf("%.60q is not the address of one connection", connection.Address)
		}

		addresses = append(addresses, connection.Address)
	}

	ctx, cancel := context.WithTimeout(ctx, disconnectDeadline)
	defer cancel()

	return c.runScript(ctx, nil, "the blocklisting of connections", disconnectScript, addresses...)
}
