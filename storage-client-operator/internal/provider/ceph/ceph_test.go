package ceph_test

import (
	"errors"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
)

func life(t *testing.T, cluster ceph.Cluster, place ceph.Location) {
	g := NewWithT(t)
	ctx := t.Context()
	user := place.Name + "-user"
	g.Expect(cluster.Monitors(ctx)).To(ConsistOf(MatchRegexp(`^a=[\d.]+:\d+$`)))

	nothing := ceph.Inspection{Users: map[string]ceph.User{}}
	if place.FileSystem != "" {
		nothing.MetadataPool = localceph.MetadataPool
	}

	g.Expect(cluster.Inspect(ctx, place)).To(Equal(nothing))
	g.Expect(cluster.Measure(ctx, place)).To(BeZero())
	g.Expect(cluster.Connections(ctx, place, true)).To(BeEmpty())

	caps := ceph.CapsFor(place, nothing.MetadataPool, ceph.Role{})
	var limit int64
	for _, size := range []int64{1 << 30, 2 << 30} {
		if place.FileSystem != "" {
			limit = size
		}

		g.Expect(errors.Join(cluster.Prepare(ctx, place, limit), cluster.Grant(ctx, user, caps))).To(Succeed())
	}

	found, err := cluster.Inspect(ctx, place)
	g.Expect(found, err).To(And(HaveField("Complete", true), HaveField("Limit", limit)))
	g.Expect(found.Users[user]).To(And(HaveField("Key", HavePrefix("AQ")), HaveField("Caps", caps)))

	// Caps must come back as they were given, or they would be set again without end.
	networks := []netip.Prefix{netip.MustParsePrefix("192.0.2.0/25"), netip.MustParsePrefix("2001:db8::/64")}
	wider := ceph.CapsFor(place, nothing.MetadataPool, ceph.Role{
		Provisioner: true,
		Networks:    networks,
		MayUnfence:  true,
	})

	g.Expect(cluster.SetCaps(ctx, user, wider)).To(Succeed())
	g.Expect(cluster.Inspect(ctx, place)).To(HaveField("Users", map[string]ceph.User{
		user: {Key: found.Users[user].Key, Caps: wider},
	}))

	for range 2 {
		g.Expect(errors.Join(cluster.Revoke(ctx, user), cluster.Purge(ctx, place))).To(Succeed())
	}

	g.Expect(cluster.Inspect(ctx, place)).To(Equal(nothing))
}

func TestCeph(t *testing.T) {
	places := map[string]ceph.Location{
		"block": {Name: "b", Pool: localceph.BlockPool},
		"files": {Name: "f", Pool: localceph.DataPool, FileSystem: localceph.FileSystem},
	}

	for name, place := range places {
		t.Run("the model, with "+name, func(t *testing.T) {
			life(t, localceph.NewModel().Through(func(_ string, write func() error) error { return write() }), place)
		})
	}

	t.Run("real", func(t *testing.T) {
		cluster := localceph.Start(t)
		for name, place := range places {
			t.Run(name, func(t *testing.T) { life(t, cluster, place) })
		}

		checks := map[string]func(*testing.T, localceph.Real){
			"a deleted parent still counts":                deletedParentCounts,
			"overwritten data counts in its snapshot":      overwrittenDataCounts,
			"a huge snapshot is measured at once":          hugeSnapshotIsQuick,
			"an image without an object map counts":        imageWithoutMapCounts,
			"a damaged image is no measurement of zero":    damagedImageFails,
			"files that only a snapshot has count":         snapshotFilesCount,
			"a purge erases the driver's journal":          purgeErasesTheJournal,
			"without networks a key blocks one connection": withoutNetworksOnlyOneConnectionCanBeBlocked,
			"networks confine the blocklist":               networksConfineTheBlocklist,
			"a dead holder's lock is broken":               aDeadHoldersLockIsBroken,
			"the manager outlasts the blocklist":           theManagerOutlastsTheBlocklist,
			"block connections end":                        blockConnectionsEnd,
			"mounts end":                                   mountsEnd,
			"scripts close their connections":              scriptsCloseTheirConnections,
			"file keys take only plain names":              fileKeysTakeOnlyPlainNames,
		}

		for name, check := range checks {
			t.Run(name, func(t *testing.T) { check(t, cluster) })
		}

		// This one disturbs every client, and so comes last.
		t.Run("holders are found without the monitors", func(t *testing.T) { holdersAreFoundWithoutTheMonitors(t, cluster) })
	})
}
