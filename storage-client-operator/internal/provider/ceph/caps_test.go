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

// blocklist sends a command for each of the arguments. Their addresses are only entries in this Ceph's list, from
// the ranges that are reserved for documentation.
func blocklist(t *testing.T, tenant localceph.Client, allowed bool, arguments ...string) {
	t.Helper()

	for _, each := range arguments {
		words := strings.Fields(each)
		request := map[string]string{
			"prefix":      "osd blocklist",
			"blocklistop": words[len(words)-2],
			"addr":        words[len(words)-1],
		}

		if words[0] == "range" {
			request["range"] = "range"
		}

		text, _ := json.Marshal(request)

		sender := tenant.Hold(t, "", fmt.Sprintf(
			"code, _, why = cluster.mon_command(%q, b'')\nassert code == 0, why", text))

		want := Equal("refused: access denied")
		if allowed {
			want = served
		}

		NewWithT(t).Expect(sender.Use()).To(want, each)
		sender.Kill()
	}
}

func withoutNetworksOnlyOneConnectionCanBeBlocked(t *testing.T, cluster localceph.Real) {
	place := ceph.Location{Name: "anywhere", Pool: localceph.BlockPool}
	role := ceph.Role{Provisioner: true, MayUnfence: true}
	tenant := grant(t, cluster, place, "anywhere-provisioner", ceph.CapsFor(place, "", role))

	blocklist(t, tenant, true, "add 203.0.113.7:0/3725864372", "add [2001:db8:f::7]:0/4294967295")

	blocklist(t, tenant, false,
		"add 203.0.113.7", "add 203.0.113.7:0/0", "add 203.0.113.7:0/4294967296", "add 203.0.113.7:6800/3725864372",
		"range add 203.0.113.0/24", "range add 203.0.113.0:0/24", "range add 203.0.113.7/32", "range add [2001:db8::]:0/128",
		"rm 203.0.113.7:0/3725864372", "range rm 203.0.113.7/32",
	)
}

// networksConfineTheBlocklist fences with the commands of ceph-csi's internal/util/cephcmds.go.
func networksConfineTheBlocklist(t *testing.T, cluster localceph.Real) {
	place := ceph.Location{Name: "fence", Pool: localceph.BlockPool}
	role := ceph.Role{Networks: []netip.Prefix{netip.MustParsePrefix("192.0.2.64/27"), netip.MustParsePrefix("2001:db8:0:a0::/60")}}

	node := grant(t, cluster, place, "fence-node", ceph.CapsFor(place, "", role))
	blocklist(t, node, true, "add 192.0.2.95:0/3725864372", "add [2001:db8:0:af::7]:0/3725864372")
	blocklist(t, node, false, "add 192.0.2.96:0/3725864372", "add [2001:db8:0:b0::7]:0/3725864372", "range add 192.0.2.70/32")

	role.Provisioner = true
	provisioner := grant(t, cluster, place, "fence-provisioner", ceph.CapsFor(place, "", role))
	blocklist(t, provisioner, true, "range add 192.0.2.70/32", "range add 2001:db8:0:a0::7/128")
	blocklist(t, provisioner, false, "range add 192.0.2.7/32", "range add 192.0.2.64/24", "range rm 192.0.2.70/32")

	g := NewWithT(t)
	admin := cluster.Admin(t)
	role.MayUnfence = true
	g.Expect(cluster.SetCaps(t.Context(), "fence-provisioner", ceph.CapsFor(place, "", role))).To(Succeed())
	g.Expect(admin.Run("ceph osd blocklist range add 198.51.100.7/32")).Error().NotTo(HaveOccurred())

	blocklist(t, provisioner, true, "range rm 192.0.2.70/32", "range rm 2001:db8:0:a0::7/128")
	blocklist(t, provisioner, false, "range rm 198.51.100.7/32", "rm 192.0.2.95:0/3725864372")

	g.Expect(admin.Run("ceph osd blocklist ls")).To(And(
		ContainSubstring("198.51.100.7"),
		Not(ContainSubstring("192.0.2.70")),
		Not(ContainSubstring("2001:db8:0:a0")),
	))
}

func aDeadHoldersLockIsBroken(t *testing.T, cluster localceph.Real) {
	place := ceph.Location{Name: "locked", Pool: localceph.BlockPool}
	within := func(network string) ceph.Caps {
		return ceph.CapsFor(place, "", ceph.Role{Networks: []netip.Prefix{netip.MustParsePrefix(network)}})
	}
	narrower := ceph.CapsFor(place, "", ceph.Role{})
	narrower["mon"] = "profile simple-rados-client"

	// A holder counts as dead once its watch has timed out, which takes 30 seconds by default.
	const timeout = "ceph tell osd.0 config set osd_client_watch_timeout %d"
	NewWithT(t).Expect(cluster.Admin(t).Run(timeout, 2)).Error().NotTo(HaveOccurred())
	defer func() { NewWithT(t).Expect(cluster.Admin(t).Run(timeout, 30)).Error().NotTo(HaveOccurred()) }()

	for name, each := range map[string]struct {
		caps ceph.Caps
		want OmegaMatcher
	}{
		"by-default":           {ceph.CapsFor(place, "", ceph.Role{}), served},
		"in-its-network":       {within("127.0.0.0/8"), served},
		"outside-its-networks": {within("192.0.2.0/24"), refused},
		"without-the-cap":      {narrower, refused},
	} {
		g := NewWithT(t)
		tenant := grant(t, cluster, place, "locked-"+name, each.caps)
		g.Expect(tenant.Run("rbd create --size 8M rbd/locked/%s", name)).Error().NotTo(HaveOccurred())

		dead := tenant.HoldImage(t, place.Pool, place.Name, name)
		g.Expect(dead.Use()).To(served)
		dead.Kill()

		g.Expect(tenant.HoldImage(t, place.Pool, place.Name, name).Use()).To(each.want, name)
	}
}

func fileKeysTakeOnlyPlainNames(t *testing.T, cluster localceph.Real) {
	g := NewWithT(t)
	own := ceph.Location{Name: "plain", Pool: localceph.DataPool, FileSystem: localceph.FileSystem}
	tenant := grant(t, cluster, own, "plain-provisioner", ceph.CapsFor(own, localceph.MetadataPool, ceph.Role{Provisioner: true}))

	subvolume := func(command, names string) error {
		_, err := tenant.Run("ceph fs subvolume %s %s %s --group_name %s", command, own.FileSystem, names, own.Name)
		return err
	}

	g.Expect(subvolume("create", "csi-vol-1")).To(Succeed())
	g.Expect(subvolume("snapshot create", "csi-vol-1 csi-snap-1")).To(Succeed())

	denied := MatchError(ContainSubstring("EACCES"))
	g.Expect(subvolume("getpath", "../plain/csi-vol-1")).To(denied)
	g.Expect(subvolume("rm", "..")).To(denied)
	g.Expect(subvolume("snapshot info", "csi-vol-1 ../.snap/csi-snap-1")).To(denied)
}
