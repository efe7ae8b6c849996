package share

import (
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

func connectionOf(user string, blocked bool) []ceph.Connection {
	return []ceph.Connection{{Address: "192.0.2.7:0/1234", User: user, Blocked: blocked}}
}

func TestAShareSaysThatAccessHasEndedOnlyOnceItHas(t *testing.T) {
	cases := map[string]struct {
		connections    []ceph.Connection
		listingProblem string
		want           string
	}{
		"no connection":           {want: "False DataKept"},
		"a blocked connection":    {connections: connectionOf("old-node", true), want: "False DataKept"},
		"an open connection":      {connections: connectionOf("old-node", false), want: "True ConnectionsOpen"},
		"a holder without a user": {connections: connectionOf("", false), want: "True ConnectionsOpen"},
		"a connection with no nonce": {
			connections: []ceph.Connection{{Address: "192.0.2.7:0/0"}},
			want:        "True ConnectionsOpen",
		},
		"a listing that fails": {listingProblem: "access denied", want: "Unknown ConnectionsUnknown"},
		"a blocked provisioner": {
			connections: connectionOf("old-provisioner", true),
			want:        "True ManagerReachable",
		},
	}

	for name, each := range cases {
		found := ceph.Inspection{Exists: true, Users: map[string]ceph.User{}}
		access := State{
			share: &storage.StorageShare{},
			sight: sight{Inspection: found, connections: each.connections, listingProblem: each.listingProblem},
		}.accessible()

		NewWithT(t).Expect(string(access.Status)+" "+access.Reason).To(Equal(each.want), name)
	}
}

func TestAShareNamesTheHostsThatTheNextRotationWouldCutOff(t *testing.T) {
	g := NewWithT(t)

	s := State{wish: wish{
		granted:  true,
		current:  [2]string{"new-provisioner", "new-node"},
		previous: [2]string{"old-provisioner", "old-node"},
	}}

	s.sight.connections = connectionOf("new-node", false)
	g.Expect(s.keysCurrent().Reason).To(Equal("NoEarlierKeyInUse"))

	s.sight.connections = connectionOf("old-node", false)
	g.Expect(s.keysCurrent()).To(And(HaveField("Reason", "PreviousKeysInUse"), HaveField("Message", ContainSubstring("192.0.2.7"))))
}

func TestAHostOutsideTheNetworksIsNamed(t *testing.T) {
	g := NewWithT(t)
	w := wish{granted: true, current: [2]string{"provisioner", "node"}}
	g.Expect(w.outsiders(connectionOf("node", false))).To(BeEmpty(), "without networks")

	w.networks = []netip.Prefix{netip.MustParsePrefix("198.51.100.0/24")}
	g.Expect(w.outsiders(connectionOf("node", false))).To(ConsistOf("192.0.2.7"))

	w.networks = append(w.networks, netip.MustParsePrefix("192.0.2.0/24"))
	g.Expect(w.outsiders(connectionOf("node", false))).To(BeEmpty())
}

func TestNetworksAreReadAsPeopleTypeThem(t *testing.T) {
	consumer := &storage.StorageConsumer{Spec: storage.StorageConsumerSpec{Networks: []string{"192.0.2.7/24", "2001:DB8:0::/48"}}}

	NewWithT(t).Expect(networksOf(consumer)).To(HaveExactElements(
		netip.MustParsePrefix("192.0.2.0/24"),
		netip.MustParsePrefix("2001:db8::/48"),
	))
}
