package ceph_test

import (
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/cephmodel"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
)

func blockLocation(name string) ceph.Location {
	return ceph.Location{Name: name, Pool: localceph.BlockPool}
}

func fileLocation(name string) ceph.Location {
	return ceph.Location{Name: name, Pool: localceph.DataPool, FileSystem: localceph.FileSystem}
}

// checkLifecycle creates, changes and purges a location. It runs against the model and against a real Ceph, which
// shows that the two behave alike.
func checkLifecycle(t *testing.T, cluster ceph.Cluster, location ceph.Location) {
	g := NewWithT(t)
	ctx := t.Context()
	user := location.Name + "-user"

	g.Expect(cluster.Monitors(ctx)).To(ConsistOf(MatchRegexp(`^a=[\d.]+:\d+$`)))

	t.Log("at first there is nothing")

	absent := ceph.Inspection{Users: map[string]ceph.User{}}
	if !location.IsBlock() {
		absent.MetadataPool = localceph.MetadataPool
	}

	g.Expect(cluster.Inspect(ctx, location)).To(Equal(absent))
	g.Expect(cluster.Measure(ctx, location)).To(BeZero())
	g.Expect(cluster.Connections(ctx, location, ceph.AtMonitorsAndVolumes)).To(BeEmpty())

	t.Log("preparing and granting can be repeated")
	caps := ceph.CapsFor(location, absent.MetadataPool, ceph.Role{})

	var limit int64
	for _, size := range []int64{1 << 30, 2 << 30} {
		if !location.IsBlock() {
			limit = size
		}

		g.Expect(cluster.Prepare(ctx, location, limit)).To(Succeed())
		g.Expect(cluster.Grant(ctx, user, caps)).To(Succeed())
	}

	inspection, err := cluster.Inspect(ctx, location)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(inspection.Complete).To(BeTrue())
	g.Expect(inspection.Limit).To(Equal(limit))
	g.Expect(inspection.Users[user].Key).To(HavePrefix("AQ"))
	g.Expect(inspection.Users[user].Caps).To(Equal(caps))

	t.Log("caps come back as they were given, or the controller would set them again without end")
	widerCaps := ceph.CapsFor(location, absent.MetadataPool, ceph.Role{
		Provisioner: true,
		Networks:    []netip.Prefix{netip.MustParsePrefix("192.0.2.0/25"), netip.MustParsePrefix("2001:db8::/64")},
		MayUnfence:  true,
	})
	wantUsers := map[string]ceph.User{user: {Key: inspection.Users[user].Key, Caps: widerCaps}}

	g.Expect(cluster.SetCaps(ctx, user, widerCaps)).To(Succeed())
	g.Expect(cluster.Inspect(ctx, location)).To(HaveField("Users", wantUsers))

	t.Log("revoking and purging can be repeated")

	for range 2 {
		g.Expect(cluster.Revoke(ctx, user)).To(Succeed())
		g.Expect(cluster.Purge(ctx, location)).To(Succeed())
	}

	g.Expect(cluster.Inspect(ctx, location)).To(Equal(absent))
}

// writeDirectly is a testkit.Outside that neither counts nor interrupts a write.
func writeDirectly(_ string, write func() error) error {
	return write()
}

func TestCeph(t *testing.T) {
	locations := map[string]ceph.Location{
		"block": blockLocation("b"),
		"files": fileLocation("f"),
	}

	for name, location := range locations {
		t.Run("the model, with "+name, func(t *testing.T) {
			checkLifecycle(t, cephmodel.New().Cluster(writeDirectly), location)
		})
	}

	t.Run("real", func(t *testing.T) {
		cluster := localceph.Start(t)

		for name, location := range locations {
			t.Run(name, func(t *testing.T) { checkLifecycle(t, cluster, location) })
		}

		checks := map[string]func(*testing.T, localceph.Cluster){
			"a deleted parent still counts":                deletedParentCounts,
			"overwritten data counts in its snapshot":      overwrittenDataCounts,
			"a huge snapshot is measured at once":          hugeSnapshotIsMeasuredQuickly,
			"an image without an object map counts":        imageWithoutMapCounts,
			"a damaged image fails the measurement":        damagedImageFailsTheMeasurement,
			"files that only a snapshot has count":         snapshotFilesCount,
			"a purge erases the driver's journal":          purgeErasesTheJournal,
			"without networks a key blocks one connection": withoutNetworksOnlyOneConnectionCanBeBlocked,
			"networks confine the blocklist":               networksConfineTheBlocklist,
			"the lock of a dead client is broken":          theLockOfADeadClientIsBroken,
			"the manager outlasts the blocklist":           theManagerOutlastsTheBlocklist,
			"block connections end":                        blockConnectionsEnd,
			"mounts end":                                   mountsEnd,
			"scripts close their connections":              scriptsCloseTheirConnections,
			"file keys accept only plain names":            fileKeysAcceptOnlyPlainNames,
		}

		for name, check := range checks {
			t.Run(name, func(t *testing.T) { check(t, cluster) })
		}

		// This check restarts the monitor, which disturbs every client. So it comes last.
		t.Run("connections are found without the monitors", func(t *testing.T) {
			connectionsAreFoundWithoutTheMonitors(t, cluster)
		})
	})
}
