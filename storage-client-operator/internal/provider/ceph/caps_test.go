package ceph_test

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
)

var accessDenied = Equal("refused: access denied")

// expectBlocklist sends each command, such as "range add ADDRESS", to `osd blocklist` and checks the answer. The
// addresses only become entries in this Ceph's list, and are from the ranges that are reserved for documentation.
func expectBlocklist(t *testing.T, tenant localceph.Client, want OmegaMatcher, commands ...string) {
	t.Helper()
	g := NewWithT(t)

	for _, command := range commands {
		request := map[string]string{"prefix": "osd blocklist"}

		arguments, isRange := strings.CutPrefix(command, "range ")
		if isRange {
			request["range"] = "range"
		}

		operation, address, _ := strings.Cut(arguments, " ")
		request["blocklistop"] = operation
		request["addr"] = address

		encoded, err := json.Marshal(request)
		g.Expect(err).NotTo(HaveOccurred())

		send := fmt.Sprintf("code, _, why = cluster.mon_command(%q, b'')\nassert code == 0, why", encoded)
		sender := tenant.Connect(t, "", send)

		g.Expect(sender.Use()).To(want, command)
		sender.Kill()
	}
}

func withoutNetworksOnlyOneConnectionCanBeBlocked(t *testing.T, cluster localceph.Cluster) {
	location := blockLocation("anywhere")
	role := ceph.Role{Provisioner: true, MayUnfence: true}
	tenant := grant(t, cluster, location, "anywhere-provisioner", ceph.CapsFor(location, "", role))

	expectBlocklist(t, tenant, served,
		"add 203.0.113.7:0/3725864372",
		"add [2001:db8:f::7]:0/4294967295",
	)

	expectBlocklist(t, tenant, accessDenied,
		"add 203.0.113.7",
		"add 203.0.113.7:0/0",
		"add 203.0.113.7:0/4294967296",
		"add 203.0.113.7:6800/3725864372",
		"range add 203.0.113.0/24",
		"range add 203.0.113.0:0/24",
		"range add 203.0.113.7/32",
		"range add [2001:db8::]:0/128",
		"rm 203.0.113.7:0/3725864372",
		"range rm 203.0.113.7/32",
	)
}

// networksConfineTheBlocklist fences with the commands of ceph-csi's internal/util/cephcmds.go.
func networksConfineTheBlocklist(t *testing.T, cluster localceph.Cluster) {
	g := NewWithT(t)
	admin := cluster.Admin(t)
	location := blockLocation("fence")

	role := ceph.Role{Networks: []netip.Prefix{
		netip.MustParsePrefix("192.0.2.64/27"),
		netip.MustParsePrefix("2001:db8:0:a0::/60"),
	}}

	t.Log("a node may block one connection in its networks")
	node := grant(t, cluster, location, "fence-node", ceph.CapsFor(location, "", role))
	expectBlocklist(t, node, served, "add 192.0.2.95:0/3725864372", "add [2001:db8:0:af::7]:0/3725864372")
	expectBlocklist(t, node, accessDenied,
		"add 192.0.2.96:0/3725864372",
		"add [2001:db8:0:b0::7]:0/3725864372",
		"range add 192.0.2.70/32",
	)

	t.Log("a provisioner may fence one host in its networks")
	role.Provisioner = true
	provisioner := grant(t, cluster, location, "fence-provisioner", ceph.CapsFor(location, "", role))
	expectBlocklist(t, provisioner, served, "range add 192.0.2.70/32", "range add 2001:db8:0:a0::7/128")
	expectBlocklist(t, provisioner, accessDenied,
		"range add 192.0.2.7/32",
		"range add 192.0.2.64/24",
		"range rm 192.0.2.70/32",
	)

	t.Log("with MayUnfence, it may lift those fences and no others")
	role.MayUnfence = true
	g.Expect(cluster.SetCaps(t.Context(), "fence-provisioner", ceph.CapsFor(location, "", role))).To(Succeed())
	g.Expect(admin.Run("ceph osd blocklist range add 198.51.100.7/32")).Error().NotTo(HaveOccurred())

	expectBlocklist(t, provisioner, served, "range rm 192.0.2.70/32", "range rm 2001:db8:0:a0::7/128")
	expectBlocklist(t, provisioner, accessDenied, "range rm 198.51.100.7/32", "rm 192.0.2.95:0/3725864372")

	g.Expect(admin.Run("ceph osd blocklist ls")).To(And(
		ContainSubstring("198.51.100.7"),
		Not(ContainSubstring("192.0.2.70")),
		Not(ContainSubstring("2001:db8:0:a0")),
	))
}

func theLockOfADeadClientIsBroken(t *testing.T, cluster localceph.Cluster) {
	g := NewWithT(t)
	location := blockLocation("locked")

	capsWithin := func(network string) ceph.Caps {
		return ceph.CapsFor(location, "", ceph.Role{Networks: []netip.Prefix{netip.MustParsePrefix(network)}})
	}

	withoutBlocklist := ceph.CapsFor(location, "", ceph.Role{})
	withoutBlocklist["mon"] = "profile simple-rados-client"

	cases := map[string]struct {
		caps ceph.Caps
		want OmegaMatcher
	}{
		"by-default":           {caps: ceph.CapsFor(location, "", ceph.Role{}), want: served},
		"in-its-network":       {caps: capsWithin("127.0.0.0/8"), want: served},
		"outside-its-networks": {caps: capsWithin("192.0.2.0/24"), want: refused},
		"without-the-cap":      {caps: withoutBlocklist, want: refused},
	}

	// A client counts as dead once its watch has timed out, which takes 30 seconds by default.
	setWatchTimeout := func(seconds int) {
		_, err := cluster.Admin(t).Run("ceph tell osd.0 config set osd_client_watch_timeout %d", seconds)
		g.Expect(err).NotTo(HaveOccurred())
	}

	setWatchTimeout(2)
	defer setWatchTimeout(30)

	for name, test := range cases {
		tenant := grant(t, cluster, location, "locked-"+name, test.caps)
		g.Expect(tenant.Run("rbd create --size 8M rbd/locked/%s", name)).Error().NotTo(HaveOccurred())

		dead := tenant.OpenImage(t, location.Pool, location.Name, name)
		g.Expect(dead.Use()).To(served)
		dead.Kill()

		successor := tenant.OpenImage(t, location.Pool, location.Name, name)
		g.Expect(successor.Use()).To(test.want, name)
	}
}

func fileKeysAcceptOnlyPlainNames(t *testing.T, cluster localceph.Cluster) {
	g := NewWithT(t)
	location := fileLocation("plain")
	caps := ceph.CapsFor(location, localceph.MetadataPool, ceph.Role{Provisioner: true})
	tenant := grant(t, cluster, location, "plain-provisioner", caps)

	subvolume := func(verb, names string) error {
		const command = "ceph fs subvolume %s %s %s --group_name %s"
		_, err := tenant.Run(command, verb, location.FileSystem, names, location.Name)

		return err
	}

	g.Expect(subvolume("create", "csi-vol-1")).To(Succeed())
	g.Expect(subvolume("snapshot create", "csi-vol-1 csi-snap-1")).To(Succeed())

	denied := MatchError(ContainSubstring("EACCES"))
	g.Expect(subvolume("getpath", "../plain/csi-vol-1")).To(denied)
	g.Expect(subvolume("rm", "..")).To(denied)
	g.Expect(subvolume("snapshot info", "csi-vol-1 ../.snap/csi-snap-1")).To(denied)
}
