package ceph_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
)

var (
	served  = Equal(localceph.Served)
	refused = HavePrefix("refused:")
)

// grant prepares a place, and returns a client with a new key for it.
func grant(t *testing.T, cluster localceph.Real, place ceph.Location, user string, caps ceph.Caps) localceph.Client {
	t.Helper()
	g := NewWithT(t)
	ctx := t.Context()

	g.Expect(cluster.Prepare(ctx, place, 0)).To(Succeed())
	g.Expect(cluster.Grant(ctx, user, caps)).To(Succeed())

	found, err := cluster.Inspect(ctx, place)
	g.Expect(err).NotTo(HaveOccurred())
	monitors, err := cluster.Monitors(ctx)
	g.Expect(err).NotTo(HaveOccurred())

	return localceph.As(t, []string{strings.TrimPrefix(monitors[0], "a=")}, user, found.Users[user].Key)
}

func grantNode(t *testing.T, cluster localceph.Real, place ceph.Location) localceph.Client {
	t.Helper()

	return grant(t, cluster, place, place.Name+"-node", ceph.CapsFor(place, localceph.MetadataPool, ceph.Role{}))
}

func blockConnectionsEnd(t *testing.T, cluster localceph.Real) {
	g := NewWithT(t)
	ctx := t.Context()
	admin := cluster.Admin(t)
	place := ceph.Location{Name: "cut", Pool: localceph.BlockPool}
	other := ceph.Location{Name: "cutlery", Pool: localceph.BlockPool}

	tenant := grantNode(t, cluster, place)
	g.Expect(tenant.Run("rbd create --size 8M rbd/cut/disk")).Error().NotTo(HaveOccurred())

	image := tenant.HoldImage(t, place.Pool, place.Name, "disk")
	bare := tenant.HoldObject(t, place.Pool, place.Name)
	neighbour := grantNode(t, cluster, other).HoldObject(t, other.Pool, other.Name)
	backup := admin.HoldImage(t, place.Pool, place.Name, "disk")

	g.Expect(cluster.Revoke(ctx, "cut-node")).To(Succeed())
	g.Expect([]string{image.Use(), bare.Use()}).To(HaveEach(served), "revoking a key ends no connection")

	t.Log("an entry that soon expires does not count")
	g.Expect(admin.Run("ceph osd blocklist add %s", bare.Address)).Error().NotTo(HaveOccurred())

	open, err := cluster.Connections(ctx, place, true)
	g.Expect(open, err).To(ConsistOf(
		ceph.Connection{Address: image.Address, User: "cut-node"},
		ceph.Connection{Address: bare.Address, User: "cut-node"},
	))

	g.Expect(cluster.Disconnect(ctx, open)).To(Succeed())
	g.Expect([]string{image.Use(), bare.Use()}).To(HaveEach(refused))
	g.Expect(cluster.Connections(ctx, place, true)).To(HaveEach(HaveField("Blocked", true)))
	g.Expect([]string{neighbour.Use(), backup.Use()}).To(HaveEach(served), "others on the same host")
}

func mountsEnd(t *testing.T, cluster localceph.Real) {
	g := NewWithT(t)
	ctx := t.Context()
	place := ceph.Location{Name: "unmounted", Pool: localceph.DataPool, FileSystem: localceph.FileSystem}

	mount := grantNode(t, cluster, place).HoldMount(t, "/volumes/unmounted")
	g.Expect(cluster.Revoke(ctx, "unmounted-node")).To(Succeed())
	g.Expect(mount.Use()).To(served)

	open, err := cluster.Connections(ctx, place, true)
	g.Expect(open, err).To(HaveEach(HaveField("Blocked", false)))
	g.Expect(cluster.Disconnect(ctx, open)).To(Succeed())

	g.Eventually(cluster.Connections, 20*time.Second).WithArguments(ctx, place, true).Should(HaveEach(HaveField("Blocked", true)))
	g.Expect(mount.Use()).To(refused)
}

// This is why a share does not report the end of access while a revoked provisioner is connected.
func theManagerOutlastsTheBlocklist(t *testing.T, cluster localceph.Real) {
	const list = `code, _, why = cluster.mgr_command('{"prefix": "rbd task list"}', b'')` + "\nassert code == 0, why"

	g := NewWithT(t)
	ctx := t.Context()
	place := ceph.Location{Name: "tasks", Pool: localceph.BlockPool}
	tenant := grant(t, cluster, place, "tasks-provisioner", ceph.CapsFor(place, "", ceph.Role{Provisioner: true}))
	provisioner := tenant.Hold(t, list, list)

	g.Expect(cluster.Revoke(ctx, "tasks-provisioner")).To(Succeed())
	g.Expect(cluster.Disconnect(ctx, []ceph.Connection{{Address: provisioner.Address}})).To(Succeed())

	g.Expect(provisioner.Use()).To(served)
	g.Expect(cluster.Connections(ctx, place, false)).To(ConsistOf(HaveField("User", "tasks-provisioner")))

	provisioner.Kill()
	g.Eventually(cluster.Connections, 20*time.Second).WithArguments(ctx, place, false).Should(BeEmpty())
}

// A monitor that restarts forgets its sessions, and a revoked key cannot open another.
func holdersAreFoundWithoutTheMonitors(t *testing.T, cluster localceph.Real) {
	g := NewWithT(t)
	ctx := t.Context()
	block := ceph.Location{Name: "lost", Pool: localceph.BlockPool}
	files := ceph.Location{Name: "lostfiles", Pool: localceph.DataPool, FileSystem: localceph.FileSystem}

	tenant := grantNode(t, cluster, block)
	g.Expect(tenant.Run("rbd create --size 8M rbd/lost/disk")).Error().NotTo(HaveOccurred())

	holders := map[ceph.Location]*localceph.Open{
		block: tenant.HoldImage(t, block.Pool, block.Name, "disk"),
		files: grantNode(t, cluster, files).HoldMount(t, "/volumes/lostfiles"),
	}

	for place := range holders {
		g.Expect(cluster.Revoke(ctx, place.Name+"-node")).To(Succeed())
	}

	cluster.RestartMonitor(t)

	for place, held := range holders {
		g.Expect(cluster.Connections(ctx, place, false)).To(BeEmpty())
		g.Expect(held.Use()).To(served)

		open, err := cluster.Connections(ctx, place, true)
		g.Expect(open, err).To(HaveLen(1))
		g.Expect(cluster.Disconnect(ctx, open)).To(Succeed())
		g.Eventually(cluster.Connections, 20*time.Second).WithArguments(ctx, place, true).
			ShouldNot(ContainElement(HaveField("Blocked", false)))
	}

	g.Expect(holders[block].Use()).To(refused)
}

func TestOnlyAClientsAddressWithANonceIsBlockedAlone(t *testing.T) {
	g := NewWithT(t)

	for address, alone := range map[string]bool{
		"192.0.2.7:0/3725864372":     true,
		"[2001:db8::7]:0/3725864372": true,
		"192.0.2.7:0/0":              false,
		"192.0.2.7:0/4294967296":     false,
		"192.0.2.7:0":                false,
		"192.0.2.7:6800/1234":        false,
		"":                           false,
	} {
		connection := ceph.Connection{Address: address}
		g.Expect(connection.CanBeBlockedAlone()).To(Equal(alone), address)

		if !alone {
			refusal := fmt.Sprintf("%q is not the address of one connection", address)
			g.Expect(ceph.Commands{}.Disconnect(t.Context(), []ceph.Connection{connection})).To(MatchError(refusal))
		}
	}
}
