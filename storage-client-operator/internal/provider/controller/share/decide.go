package share

import (
	"maps"
	"slices"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// changeKind says what a change does. Its value is the reason of the event that announces the change.
type changeKind string

const (
	disconnect changeKind = "ConnectionsEnded"
	revoke     changeKind = "KeyRevoked"
	prepare    changeKind = "StoragePrepared"
	grant      changeKind = "KeyGranted"
	setCaps    changeKind = "CapsUpdated"
	purge      changeKind = "Purged"
)

// change is one call that changes Ceph.
type change struct {
	kind changeKind
	// user is set for revoke, grant and setCaps.
	user string
	// caps is set for grant and setCaps.
	caps ceph.Caps
	// connections is set for disconnect.
	connections []ceph.Connection
}

func (c change) endsAccess() bool {
	return c.kind == disconnect || c.kind == revoke
}

// changesFrom lists, in order, the changes that lead from the observed to the desired state.
func (d desiredState) changesFrom(observed observation) []change {
	// Access ends before anything else happens.
	changes := d.revocations(observed)

	// Data is purged only after an observation has shown that no user and no connection is left.
	if d.purged && observed.Exists && len(changes) == 0 {
		return []change{{kind: purge}}
	}

	if !d.granted {
		return changes
	}

	// The storage is prepared before any key is granted, because only then is it confined.
	if !observed.Complete || observed.Limit != d.limit {
		changes = append(changes, change{kind: prepare})
	}

	return append(changes, d.userChanges(observed.Inspection)...)
}

// revocations lists the changes that end all access which is not allowed.
//
// Connections end before their users are removed, because the monitors can lose track of a connection whose user
// is gone. A connection that opens between the two changes is found by the next inspection.
func (d desiredState) revocations(observed observation) []change {
	var changes []change

	blockable, _ := d.unauthorized(observed.connections)
	if len(blockable) > 0 {
		changes = append(changes, change{kind: disconnect, connections: blockable})
	}

	for _, user := range slices.Sorted(maps.Keys(observed.Users)) {
		if !d.allows(user) {
			changes = append(changes, change{kind: revoke, user: user})
		}
	}

	return changes
}

// userChanges creates the current users, and corrects the caps of the current and previous ones. A previous user
// who is gone is never created again.
func (d desiredState) userChanges(inspection ceph.Inspection) []change {
	names := []string{d.current.provisioner, d.current.node, d.previous.provisioner, d.previous.node}

	var changes []change
	for _, name := range names {
		caps := ceph.CapsFor(d.location, inspection.MetadataPool, d.roleOf(name))
		user, exists := inspection.Users[name]

		switch {
		case exists && !maps.Equal(user.Caps, caps):
			changes = append(changes, change{kind: setCaps, user: name, caps: caps})
		case !exists && d.isCurrent(name):
			changes = append(changes, change{kind: grant, user: name, caps: caps})
		}
	}

	return changes
}

func (d desiredState) roleOf(user string) ceph.Role {
	return ceph.Role{
		Provisioner: user == d.current.provisioner || user == d.previous.provisioner,
		Networks:    d.networks,
		// A fenced node holds a node key, and must not be able to lift its own fence.
		MayUnfence: d.mayUnfence && user == d.current.provisioner,
	}
}
