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

func (w wish) isCurrent(connection ceph.Connection) bool {
	return w.granted && slices.Contains(w.current[:], connection.User)
}

func (w wish) notCurrent(connections []ceph.Connection) []ceph.Connection {
	var others []ceph.Connection
	for _, connection := range connections {
		if !w.isCurrent(connection) {
			others = append(others, connection)
		}
	}

	return others
}

// trespassers are the connections that Ceph still serves, and whose keys are not allowed. Those that cannot be
// ended without shutting out somebody else are returned apart.
func (w wish) trespassers(connections []ceph.Connection) (ending, staying []ceph.Connection) {
	for _, connection := range connections {
		switch {
		case connection.Blocked || w.allows(connection.User):
		case connection.CanBeBlockedAlone():
			ending = append(ending, connection)
		default:
			staying = append(staying, connection)
		}
	}

	return ending, staying
}

// atManager are the revoked provisioners that are still connected. Access counts as ended only once they have gone.
func (w wish) atManager(connections []ceph.Connection) []ceph.Connection {
	var found []ceph.Connection
	for _, connection := range connections {
		if !w.allows(connection.User) && strings.HasSuffix(connection.User, provisionerSuffix) {
			found = append(found, connection)
		}
	}

	return found
}

// onPreviousKeys are the connections that the next rotation would end.
func (w wish) onPreviousKeys(connections []ceph.Connection) []ceph.Connection {
	var found []ceph.Connection
	for _, connection := range connections {
		if w.allows(connection.User) && !w.isCurrent(connection) && !connection.Blocked {
			found = append(found, connection)
		}
	}

	return found
}

// outsiders could leave a lock on an image that the consumer's other nodes may not break.
func (w wish) outsiders(connections []ceph.Connection) []string {
	if w.place.FileSystem != "" || len(w.networks) == 0 {
		return nil
	}

	var outside []ceph.Connection
	for _, connection := range connections {
		holdsHost := func(network netip.Prefix) bool { return network.Contains(connection.Host()) }
		if w.allows(connection.User) && !connection.Blocked && !slices.ContainsFunc(w.networks, holdsHost) {
			outside = append(outside, connection)
		}
	}

	return hostsOf(outside)
}

// connectionsEnded is done once it is certain that Ceph serves no connection that it should not.
func (w wish) connectionsEnded(seen sight) outcome.Outcome {
	ending, staying := w.trespassers(seen.connections)

	switch {
	case len(ending) > 0:
		return outcome.Waiting(reasonConnectionsOpen, "ending the connections from %s", joinHosts(hostsOf(ending)))
	case len(staying) > 0:
		const remedy = "the connection %.60s has a revoked key, and cannot be told from others of its host. " +
			"If no other cluster shares that host, run `ceph osd blocklist add %[1]s 157680000`"
		return outcome.Blocked(reasonConnectionsOpen, remedy, staying[0].Address)
	case seen.listingProblem != "":
		return outcome.Waiting(reasonConnectionsUnknown, "%s", seen.listingProblem)
	}

	return outcome.Done()
}

func checkConnections(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if ended := s.wish.connectionsEnded(s.sight); !ended.Done() {
		return ended, nil
	}

	if len(s.sight.outsiders) > 0 {
		const remedy = "its keys are used from %s, outside spec.networks of StorageConsumer %s. " +
			"If such a node died, its volumes could not be taken over. Add its network there"
		return outcome.Blocked("OutsideNetworks", remedy, joinHosts(s.sight.outsiders), s.share.Spec.Consumer), nil
	}

	return outcome.Done(), nil
}
