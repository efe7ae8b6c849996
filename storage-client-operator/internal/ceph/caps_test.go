package ceph_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/ceph/cephtest"
)

// unfencingTakesACap sends the commands of ceph-csi's internal/util/cephcmds.go. The addresses are only
// entries in this Ceph's list, from the ranges that are reserved for documentation.
func unfencingTakesACap(t *testing.T, cluster cephtest.Real) {
	const user = "fence-node"

	g, ctx := NewWithT(t), t.Context()
	place := ceph.Place{Name: "fence", Pool: cephtest.BlockPool}
	g.Expect(cluster.Grant(ctx, user, ceph.CapsFor(place, "", ceph.Role{}))).To(Succeed())

	found, err := cluster.Inspect(ctx, place)
	g.Expect(err).NotTo(HaveOccurred())
	monitors, err := cluster.Monitors(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	tenant := cephtest.As(t, []string{strings.TrimPrefix(monitors[0], "a=")}, user, found.Users[user].Key)

	nodes := []string{"192.0.2.7/32", "2001:db8::7/128"}
	for _, node := range nodes {
		g.Expect(tenant.Run("ceph osd blocklist range add %s", node)).Error().NotTo(HaveOccurred())
	}
	g.Expect(cluster.Admin(t).Run("ceph osd blocklist range add 198.51.100.0/24")).Error().NotTo(HaveOccurred())

	denied := MatchError(ContainSubstring("access denied"))
	g.Expect(tenant.Run("ceph osd blocklist range rm %s", nodes[0])).Error().To(denied)

	g.Expect(cluster.SetCaps(ctx, user, ceph.CapsFor(place, "", ceph.Role{MayUnfence: true}))).To(Succeed())
	for _, node := range nodes {
		g.Expect(tenant.Run("ceph osd blocklist range rm %s", node)).Error().NotTo(HaveOccurred())
	}
	g.Expect(tenant.Run("ceph osd blocklist range rm 198.51.100.0/24")).Error().To(denied)
	g.Expect(tenant.Run("ceph osd blocklist range rm 2001:db8::/32")).Error().To(denied)
	g.Expect(tenant.Run("ceph osd blocklist rm 192.0.2.9:0/32")).Error().To(denied)
	g.Expect(cluster.Admin(t).Run("ceph osd blocklist ls")).To(And(
		ContainSubstring("198.51.100.0"),
		Not(ContainSubstring("192.0.2.7")),
		Not(ContainSubstring("2001:db8")),
	))
}

func fileKeysTakeOnlyPlainNames(t *testing.T, cluster cephtest.Real) {
	const user = "plain-provisioner"

	g, ctx := NewWithT(t), t.Context()
	own := ceph.Place{Name: "plain", Pool: cephtest.DataPool, FileSystem: cephtest.FileSystem}
	g.Expect(cluster.Prepare(ctx, own, 0)).To(Succeed())
	g.Expect(cluster.Grant(ctx, user, ceph.CapsFor(own, cephtest.MetadataPool, ceph.Role{Provisioner: true}))).To(Succeed())

	found, err := cluster.Inspect(ctx, own)
	g.Expect(err).NotTo(HaveOccurred())
	monitors, err := cluster.Monitors(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	tenant := cephtest.As(t, []string{strings.TrimPrefix(monitors[0], "a=")}, user, found.Users[user].Key)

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
