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

// sessionTimeout is how long Ceph may take to notice that a connection has ended.
const sessionTimeout = 20 * time.Second

var (
	served  = Equal(localceph.Served)
	refused = HavePrefix("refused:")
)

// grant prepares a location, creates a user for it, and returns a client that has that user's key.
func grant(
	t *testing.T, cluster localceph.Cluster, location ceph.Location, user string, caps ceph.Caps,
) localceph.Client {
	t.Helper()
	g := NewWithT(t)
	ctx := t.Context()

	g.Expect(cluster.Prepare(ctx, location, 0)).To(Succeed())
	g.Expect(cluster.Grant(ctx, user, caps)).To(Succeed())

	inspection, err := cluster.Inspect(ctx, location)
	g.Expect(err).NotTo(HaveOccurred())

	monitors, err := cluster.Monitors(ctx)
	g.Expect(err).NotTo(HaveOccurred())

	address := strings.TrimPrefix(monitors[0], "a=")

	return localceph.NewClient(t, []string{address}, user, inspection.Users[user].Key)
}

// grantNode is grant for the user LOCATION-node, with a node's caps.
func grantNode(t *testing.T, cluster localceph.Cluster, location ceph.Location) localceph.Client {
	t.Helper()

	caps := ceph.CapsFor(location, localceph.MetadataPool, ceph.Role{})

	return grant(t, cluster, location, location.Name+"-node", caps)
}

func blockConnectionsEnd(t *testing.T, cluster localceph.Cluster) {
	g := NewWithT(t)
	ctx := t.Context()
	admin := cluster.Admin(t)

	// The other location's name begins with the first one's.
	location := blockLocation("cut")
	other := blockLocation("cutlery")

	tenant := grantNode(t, cluster, location)
	g.Expect(tenant.Run("rbd create --size 8M rbd/cut/disk")).Error().NotTo(HaveOccurred())

	image := tenant.OpenImage(t, location.Pool, location.Name, "disk")
	object := tenant.OpenObject(t, location.Pool, location.Name)
	neighbour := grantNode(t, cluster, other).OpenObject(t, other.Pool, other.Name)
	backup := admin.OpenImage(t, location.Pool, location.Name, "disk")

	t.Log("revoking a key ends no connection")
	g.Expect(cluster.Revoke(ctx, "cut-node")).To(Succeed())
	g.Expect(image.Use()).To(served)
	g.Expect(object.Use()).To(served)

	t.Log("an entry that soon expires does not count as blocked")
	g.Expect(admin.Run("ceph osd blocklist add %s", object.Address)).Error().NotTo(HaveOccurred())

	connections, err := cluster.Connections(ctx, location, ceph.AtMonitorsAndVolumes)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(connections).To(ConsistOf(
		ceph.Connection{Address: image.Address, User: "cut-node"},
		ceph.Connection{Address: object.Address, User: "cut-node"},
	))

	t.Log("disconnecting ends both")
	g.Expect(cluster.Disconnect(ctx, connections)).To(Succeed())
	g.Expect(image.Use()).To(refused)
	g.Expect(object.Use()).To(refused)
	g.Expect(cluster.Connections(ctx, location, ceph.AtMonitorsAndVolumes)).To(HaveEach(HaveField("Blocked", true)))

	t.Log("others on the same host are still served")
	g.Expect(neighbour.Use()).To(served)
	g.Expect(backup.Use()).To(served)
}

func mountsEnd(t *testing.T, cluster localceph.Cluster) {
	g := NewWithT(t)
	ctx := t.Context()
	location := fileLocation("unmounted")

	mount := grantNode(t, cluster, location).OpenMount(t, "/volumes/unmounted")
	g.Expect(cluster.Revoke(ctx, "unmounted-node")).To(Succeed())
	g.Expect(mount.Use()).To(served)

	connections, err := cluster.Connections(ctx, location, ceph.AtMonitorsAndVolumes)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(connections).To(HaveEach(HaveField("Blocked", false)))

	g.Expect(cluster.Disconnect(ctx, connections)).To(Succeed())

	g.Eventually(cluster.Connections, sessionTimeout).
		WithArguments(ctx, location, ceph.AtMonitorsAndVolumes).
		Should(HaveEach(HaveField("Blocked", true)))
	g.Expect(mount.Use()).To(refused)
}

// This is why a share does not report the end of access while a revoked provisioner is connected.
func theManagerOutlastsTheBlocklist(t *testing.T, cluster localceph.Cluster) {
	const listTasks = `code, _, why = cluster.mgr_command('{"prefix": "rbd task list"}', b'')
assert code == 0, why`

	g := NewWithT(t)
	ctx := t.Context()
	location := blockLocation("tasks")

	caps := ceph.CapsFor(location, "", ceph.Role{Provisioner: true})
	provisioner := grant(t, cluster, location, "tasks-provisioner", caps).Connect(t, listTasks, listTasks)

	g.Expect(cluster.Revoke(ctx, "tasks-provisioner")).To(Succeed())
	g.Expect(cluster.Disconnect(ctx, []ceph.Connection{{Address: provisioner.Address}})).To(Succeed())

	g.Expect(provisioner.Use()).To(served)
	g.Expect(cluster.Connections(ctx, location, ceph.AtMonitors)).To(ConsistOf(HaveField("User", "tasks-provisioner")))

	provisioner.Kill()
	g.Eventually(cluster.Connections, sessionTimeout).WithArguments(ctx, location, ceph.AtMonitors).Should(BeEmpty())
}

// A monitor that restarts forgets its sessions, and a revoked key cannot open another.
func connectionsAreFoundWithoutTheMonitors(t *testing.T, cluster localceph.Cluster) {
	g := NewWithT(t)
	ctx := t.Context()
	block := blockLocation("lost")
	files := fileLocation("lostfiles")

	tenant := grantNode(t, cluster, block)
	g.Expect(tenant.Run("rbd create --size 8M rbd/lost/disk")).Error().NotTo(HaveOccurred())

	clients := map[ceph.Location]*localceph.Connection{
		block: tenant.OpenImage(t, block.Pool, block.Name, "disk"),
		files: grantNode(t, cluster, files).OpenMount(t, "/volumes/lostfiles"),
	}

	for location := range clients {
		g.Expect(cluster.Revoke(ctx, location.Name+"-node")).To(Succeed())
	}

	cluster.RestartMonitor(t)

	for location, connected := range clients {
		g.Expect(cluster.Connections(ctx, location, ceph.AtMonitors)).To(BeEmpty())
		g.Expect(connected.Use()).To(served)

		connections, err := cluster.Connections(ctx, location, ceph.AtMonitorsAndVolumes)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(connections).To(HaveLen(1))

		g.Expect(cluster.Disconnect(ctx, connections)).To(Succeed())
		g.Eventually(cluster.Connections, sessionTimeout).
			WithArguments(ctx, location, ceph.AtMonitorsAndVolumes).
			ShouldNot(ContainElement(HaveField("Blocked", false)))
	}

	g.Expect(clients[block].Use()).To(refused)
}

func TestOnlyAClientsAddressWithANonceIsBlockedAlone(t *testing.T) {
	g := NewWithT(t)

	canBeBlockedAlone := map[string]bool{
		"192.0.2.7:0/3725864372":     true,
		"[2001:db8::7]:0/3725864372": true,
		"192.0.2.7:0/0":              false,
		"192.0.2.7:0/4294967296":     false,
		"192.0.2.7:0":                false,
		"192.0.2.7:6800/1234":        false,
		"":                           false,
	}

	for address, want := range canBeBlockedAlone {
		connection := ceph.Connection{Address: address}
		g.Expect(connection.CanBeBlockedAlone()).To(Equal(want), address)

		if !want {
			err := ceph.Commands{}.Disconnect(t.Context(), []ceph.Connection{connection})
			g.Expect(err).To(MatchError(fmt.Sprintf("%q is not the address of one connection", address)))
		}
	}
}
