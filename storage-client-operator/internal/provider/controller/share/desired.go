package share

import (
	"net/netip"

	netutils "k8s.io/utils/net"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// desiredState is what Ceph should have of a share.
type desiredState struct {
	location ceph.Location
	// purged is true if the share's data should be erased.
	purged bool
	// granted is true if the share should have users. If it is false, the fields below are empty.
	granted bool

	// limit is the quota of a subvolume group in bytes, or 0 for none.
	limit      int64
	networks   []netip.Prefix
	mayUnfence bool

	// current are the users whose keys the client is given.
	current userPair
	// previous are the users of the generation before, whose keys mounted volumes may still use.
	previous userPair
}

// userPair is the names of the two Ceph users of one key generation.
type userPair struct {
	provisioner string
	node        string
}

func (p userPair) has(user string) bool {
	return user == p.provisioner || user == p.node
}

// desiredStateOf derives the desired state from the two resources. If the consumer does not exist, pass an empty one.
func desiredStateOf(share *storage.StorageShare, consumer *storage.StorageConsumer) desiredState {
	desired := desiredState{
		location: locationOf(share),
		purged:   share.Spec.State == storage.Purged,
		granted:  isGranted(share, consumer),
	}
	if !desired.granted {
		return desired
	}

	if consumer.Spec.Quota != nil && !desired.location.IsBlock() {
		desired.limit = consumer.Spec.Quota.Value()
	}

	desired.networks = networksOf(consumer)
	desired.mayUnfence = consumer.Spec.AllowUnfencing
	desired.current = userPairOf(share, consumer, share.Spec.KeyGeneration)
	desired.previous = userPairOf(share, consumer, share.Spec.KeyGeneration-1)

	return desired
}

func isGranted(share *storage.StorageShare, consumer *storage.StorageConsumer) bool {
	shareIsGranted := share.Spec.State == storage.Granted && share.DeletionTimestamp == nil
	consumerIsActive := consumer.Spec.State == storage.Active && consumer.DeletionTimestamp == nil

	// A later consumer with the same name has another tenant, and must not get this share.
	sameTenant := consumer.Spec.Tenant == share.Spec.Tenant

	return shareIsGranted && consumerIsActive && sameTenant
}

func locationOf(share *storage.StorageShare) ceph.Location {
	return ceph.Location{Name: share.Name, Pool: share.Spec.Pool, FileSystem: share.Spec.FileSystem}
}

func userPairOf(share *storage.StorageShare, consumer *storage.StorageConsumer, generation int32) userPair {
	provisioner, node := UserNames(share.Name, consumer.Spec.TicketID, generation)

	return userPair{provisioner: provisioner, node: node}
}

// networksOf parses spec.networks with the parser that the API server has validated them with.
func networksOf(consumer *storage.StorageConsumer) []netip.Prefix {
	var networks []netip.Prefix
	for _, text := range consumer.Spec.Networks {
		_, network, err := netutils.ParseCIDRSloppy(text)
		if err != nil {
			continue
		}

		networks = append(networks, netip.MustParsePrefix(network.String()))
	}

	return networks
}

// isCurrent reports whether the user is one of the two whose keys the client is given.
func (d desiredState) isCurrent(user string) bool {
	return d.granted && d.current.has(user)
}

// isPrevious reports whether the user is one of the generation before the current one.
func (d desiredState) isPrevious(user string) bool {
	return d.granted && d.previous.has(user)
}

// allows reports whether the user may have access. A connection whose user is unknown has the empty name, which is
// never allowed.
func (d desiredState) allows(user string) bool {
	return d.isCurrent(user) || d.isPrevious(user)
}
