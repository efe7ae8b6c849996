package share

import (
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// openConnection returns a list of one connection from 192.0.2.7, which Ceph serves.
func openConnection(user string) []ceph.Connection {
	return []ceph.Connection{{Address: "192.0.2.7:0/1234", User: user}}
}

// blockedConnection is openConnection for one that is on the blocklist.
func blockedConnection(user string) []ceph.Connection {
	return []ceph.Connection{{Address: "192.0.2.7:0/1234", User: user, Blocked: true}}
}

func TestAShareSaysThatAccessHasEndedOnlyOnceItHas(t *testing.T) {
	cases := map[string]struct {
		connections  []ceph.Connection
		listingError string
		want         string
	}{
		"no connection": {
			want: "False DataKept",
		},
		"a blocked connection": {
			connections: blockedConnection("old-node"),
			want:        "False DataKept",
		},
		"an open connection": {
			connections: openConnection("old-node"),
			want:        "True ConnectionsOpen",
		},
		"a connection without a user": {
			connections: openConnection(""),
			want:        "True ConnectionsOpen",
		},
		"a connection with no nonce": {
			connections: []ceph.Connection{{Address: "192.0.2.7:0/0"}},
			want:        "True ConnectionsOpen",
		},
		"a listing that fails": {
			listingError: "access denied",
			want:         "Unknown ConnectionsUnknown",
		},
		"a blocked provisioner": {
			connections: blockedConnection("old-provisioner"),
			want:        "True ManagerReachable",
		},
	}

	for name, test := range cases {
		state := State{
			share: &storage.StorageShare{},
			observed: observation{
				Inspection:   ceph.Inspection{Exists: true, Users: map[string]ceph.User{}},
				connections:  test.connections,
				listingError: test.listingError,
			},
		}

		accessible := state.accessibleCondition()

		NewWithT(t).Expect(string(accessible.Status)+" "+accessible.Reason).To(Equal(test.want), name)
	}
}

func TestAShareNamesTheHostsThatTheNextRotationWouldDisconnect(t *testing.T) {
	g := NewWithT(t)

	state := State{desired: desiredState{
		granted:  true,
		current:  userPair{provisioner: "new-provisioner", node: "new-node"},
		previous: userPair{provisioner: "old-provisioner", node: "old-node"},
	}}

	state.observed.connections = openConnection("new-node")
	g.Expect(state.keysCurrentCondition().Reason).To(Equal("NoEarlierKeyInUse"))

	state.observed.connections = openConnection("old-node")
	g.Expect(state.keysCurrentCondition().Reason).To(Equal("PreviousKeysInUse"))
	g.Expect(state.keysCurrentCondition().Message).To(ContainSubstring("192.0.2.7"))
}

func TestAHostOutsideTheNetworksIsNamed(t *testing.T) {
	g := NewWithT(t)
	desired := desiredState{granted: true, current: userPair{provisioner: "provisioner", node: "node"}}
	connections := openConnection("node")

	g.Expect(desired.hostsOutsideNetworks(connections)).To(BeEmpty(), "without networks")

	desired.networks = []netip.Prefix{netip.MustParsePrefix("198.51.100.0/24")}
	g.Expect(desired.hostsOutsideNetworks(connections)).To(ConsistOf("192.0.2.7"))

	desired.networks = append(desired.networks, netip.MustParsePrefix("192.0.2.0/24"))
	g.Expect(desired.hostsOutsideNetworks(connections)).To(BeEmpty())
}

func TestNetworksAreReadAsPeopleTypeThem(t *testing.T) {
	consumer := &storage.StorageConsumer{}
	consumer.Spec.Networks = []string{"192.0.2.7/24", "2001:DB8:0::/48"}

	NewWithT(t).Expect(networksOf(consumer)).To(HaveExactElements(
		netip.MustParsePrefix("192.0.2.0/24"),
		netip.MustParsePrefix("2001:db8::/48"),
	))
}
