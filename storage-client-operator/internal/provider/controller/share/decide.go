package share

import (
	"maps"
	"net/netip"
	"slices"

	netutils "k8s.io/utils/net"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// wish is what Ceph should have of a share.
type wish struct {
	place ceph.Location
	// granted is false if it is to have no keys.
	granted, purged bool
	limit           int64
	networks        []netip.Prefix
	mayUnfence      bool
	// current are the users that clients are given, and previous those that mounted volumes may still use.
	// Each pair has the provisioner first.
	current, previous [2]string
}

func placeOf(share *storage.StorageShare) ceph.Location {
	return ceph.Location{Name: share.Name, Pool: share.Spec.Pool, FileSystem: share.Spec.FileSystem}
}

// wishOf takes an empty consumer for one that does not exist.
func wishOf(share *storage.StorageShare, consumer *storage.StorageConsumer) (w wish) {
	w.place = placeOf(share)
	w.purged = share.Spec.State == storage.Purged
	w.granted = share.Spec.State == storage.Granted && share.DeletionTimestamp == nil &&
		consumer.Spec.Tenant == share.Spec.Tenant && consumer.Spec.State == storage.Active && consumer.DeletionTimestamp == nil
	if !w.granted {
		return w
	}

	if quota := consumer.Spec.Quota; quota != nil && share.Spec.FileSystem != "" {
		w.limit = quota.Value()
	}

	w.networks = networksOf(consumer)
	w.mayUnfence = consumer.Spec.AllowUnfencing
	w.current[0], w.current[1] = UserNames(share.Name, consumer.Spec.TicketID, share.Spec.KeyGeneration)
	w.previous[0], w.previous[1] = UserNames(share.Name, consumer.Spec.TicketID, share.Spec.KeyGeneration-1)

	return w
}

// networksOf reads them as the API server has, which lets in no others.
func networksOf(consumer *storage.StorageConsumer) []netip.Prefix {
	var networks []netip.Prefix
	for _, text := range consumer.Spec.Networks {
		if _, network, err := netutils.ParseCIDRSloppy(text); err == nil {
			networks = append(networks, netip.MustParsePrefix(network.String()))
		}
	}

	return networks
}

// allows is false of the empty name, by which a connection without a known user goes.
func (w wish) allows(user string) bool {
	return w.granted && (slices.Contains(w.current[:], user) || slices.Contains(w.previous[:], user))
}

type verb string

const (
	disconnect verb = "ConnectionsEnded"
	revoke     verb = "KeyRevoked"
	prepare    verb = "StoragePrepared"
	grant      verb = "KeyGranted"
	setCaps    verb = "CapsUpdated"
	purge      verb = "Purged"
)

type change struct {
	verb        verb
	user        string
	caps        ceph.Caps
	connections []ceph.Connection
}

// changes cut access off first, and give no key to a place that is not yet confined. Connections end before their
// keys do, since the monitors can lose sight of a connection whose key is gone. One that opens in between is
// found the next time.
func (w wish) changes(seen sight) (all []change) {
	found := seen.Inspection

	if ending, _ := w.trespassers(seen.connections); len(ending) > 0 {
		all = append(all, change{verb: disconnect, connections: ending})
	}

	for _, user := range slices.Sorted(maps.Keys(found.Users)) {
		if !w.allows(user) {
			all = append(all, change{verb: revoke, user: user})
		}
	}

	if w.purged && found.Exists && len(all) == 0 {
		return []change{{verb: purge}}
	}

	if !w.granted {
		return all
	}

	if !found.Complete || found.Limit != w.limit {
		all = append(all, change{verb: prepare})
	}

	return append(all, w.keyChanges(found)...)
}

// keyChanges create the current users. The previous ones are corrected too, but are never created again.
func (w wish) keyChanges(found ceph.Inspection) (all []change) {
	for _, name := range slices.Concat(w.current[:], w.previous[:]) {
		role := ceph.Role{
			Provisioner: name == w.current[0] || name == w.previous[0],
			Networks:    w.networks,
			// A fenced node holds a node key, and must not be able to let itself back in.
			MayUnfence: w.mayUnfence && name == w.current[0],
		}

		caps := ceph.CapsFor(w.place, found.MetadataPool, role)
		user, exists := found.Users[name]

		switch {
		case exists && !maps.Equal(user.Caps, caps):
			all = append(all, change{verb: setCaps, user: name, caps: caps})
		case !exists && slices.Contains(w.current[:], name):
			all = append(all, change{verb: grant, user: name, caps: caps})
		}
	}

	return all
}
