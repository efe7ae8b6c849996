package share

import (
	"context"
	"net/netip"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// checkConnections reports connections with a revoked key, and hosts outside the consumer's networks.
func checkConnections(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if ended := state.desired.checkConnectionsEnded(state.observed); !ended.Done() {
		return ended, nil
	}

	if hosts := state.observed.hostsOutsideNetworks; len(hosts) > 0 {
		const message = "its keys are used from %s, outside spec.networks of StorageConsumer %s. " +
			"If such a node died, its volumes could not be taken over. Add its network there"

		return outcome.Blocked("OutsideNetworks", message, joinHosts(hosts), state.share.Spec.Consumer), nil
	}

	return outcome.Done(), nil
}

// checkConnectionsEnded is done once it is certain that Ceph serves no connection that is not allowed.
func (d desiredState) checkConnectionsEnded(observed observation) outcome.Outcome {
	blockable, unblockable := d.unauthorized(observed.connections)

	switch {
	case len(blockable) > 0:
		return outcome.Waiting(reasonConnectionsOpen, "ending the connections from %s", joinHosts(hostsOf(blockable)))

	case len(unblockable) > 0:
		// The number is five years in seconds, as in ceph/disconnect.py.
		const message = "the connection %.60s has a revoked key, and cannot be told from others of its host. " +
			"If no other cluster shares that host, run `ceph osd blocklist add %[1]s 157680000`"

		return outcome.Blocked(reasonConnectionsOpen, message, unblockable[0].Address)

	case observed.listingError != "":
		return outcome.Waiting(reasonConnectionsUnknown, "%s", observed.listingError)

	default:
		return outcome.Done()
	}
}

// unauthorized returns the connections that Ceph still serves although their users are not allowed. An unblockable
// one cannot be blocklisted without also shutting out others on its host.
func (d desiredState) unauthorized(connections []ceph.Connection) (blockable, unblockable []ceph.Connection) {
	for _, connection := range connections {
		if connection.Blocked || d.allows(connection.User) {
			continue
		}

		if connection.CanBeBlockedAlone() {
			blockable = append(blockable, connection)
		} else {
			unblockable = append(unblockable, connection)
		}
	}

	return blockable, unblockable
}

func (d desiredState) withoutCurrentUsers(connections []ceph.Connection) []ceph.Connection {
	return filter(connections, func(connection ceph.Connection) bool {
		return !d.isCurrent(connection.User)
	})
}

// revokedProvisioners returns the connections of revoked provisioners, blocklisted or not. Access counts as ended
// only once these have closed.
func (d desiredState) revokedProvisioners(connections []ceph.Connection) []ceph.Connection {
	return filter(connections, func(connection ceph.Connection) bool {
		return !d.allows(connection.User) && strings.HasSuffix(connection.User, provisionerSuffix)
	})
}

// usingPreviousKeys returns the connections that the next key rotation would end.
func (d desiredState) usingPreviousKeys(connections []ceph.Connection) []ceph.Connection {
	return filter(connections, func(connection ceph.Connection) bool {
		return d.isPrevious(connection.User) && !connection.Blocked
	})
}

// hostsOutsideNetworks returns the hosts that use a block share from outside the consumer's networks. Such a host
// could leave a lock on an image, which the consumer's other nodes would not be allowed to break.
func (d desiredState) hostsOutsideNetworks(connections []ceph.Connection) []string {
	if !d.location.IsBlock() || len(d.networks) == 0 {
		return nil
	}

	outside := filter(connections, func(connection ceph.Connection) bool {
		isServed := d.allows(connection.User) && !connection.Blocked

		return isServed && !d.networksContain(connection.Host())
	})

	return hostsOf(outside)
}

func (d desiredState) networksContain(host netip.Addr) bool {
	return slices.ContainsFunc(d.networks, func(network netip.Prefix) bool { return network.Contains(host) })
}

func filter(connections []ceph.Connection, keep func(ceph.Connection) bool) []ceph.Connection {
	var kept []ceph.Connection
	for _, connection := range connections {
		if keep(connection) {
			kept = append(kept, connection)
		}
	}

	return kept
}
