package ceph_test

import (
	"bufio"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/ceph/cephtest"
)

func life(t *testing.T, cluster ceph.Cluster, place ceph.Place) {
	g, ctx, user := NewWithT(t), t.Context(), place.Name+"-user"
	g.Expect(cluster.Monitors(ctx)).To(ConsistOf(MatchRegexp(`^a=[\d.]+:\d+$`)))
	nothing := ceph.Found{Users: map[string]ceph.User{}}
	if place.FileSystem != "" {
		nothing.MetadataPool = cephtest.MetadataPool
	}
	g.Expect(cluster.Inspect(ctx, place)).To(Equal(nothing))
	g.Expect(cluster.Measure(ctx, place)).To(BeZero())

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
	wider := ceph.CapsFor(place, nothing.MetadataPool, ceph.Role{Provisioner: true, MayUnfence: true})
	g.Expect(cluster.SetCaps(ctx, user, wider)).To(Succeed())
	g.Expect(cluster.Inspect(ctx, place)).To(HaveField("Users", map[string]ceph.User{
		user: {Key: found.Users[user].Key, Caps: wider},
	}))

	for range 2 {
		g.Expect(errors.Join(cluster.Revoke(ctx, user), cluster.Purge(ctx, place))).To(Succeed())
	}
	g.Expect(cluster.Inspect(ctx, place)).To(Equal(nothing))
}

// reader opens a connection, prints its address, and reads an object for each line of its input. A read that is refused never returns.
const reader = `
import rados, sys
cluster = rados.Rados(conffile='', rados_id='open-user', conf={'rados_osd_op_timeout': '5'})
cluster.connect()
pool = cluster.open_ioctx('rbd')
pool.set_namespace('open')
pool.write_full('object', b'data')
print(cluster.get_addrs(), flush=True)
for line in sys.stdin:
    try:
        print(pool.read('object').decode(), flush=True)
    except rados.Error:
        print('refused', flush=True)
cluster.shutdown()
`

// connect returns the address of a new connection, and a function that reads through it.
func connect(t *testing.T, tenant cephtest.Client) (address string, read func() string) {
	command := tenant.Command("/usr/bin/python3", "-c", reader)
	input, _ := command.StdinPipe()
	output, _ := command.StdoutPipe()
	NewWithT(t).Expect(command.Start()).To(Succeed())
	t.Cleanup(func() { _ = command.Wait() })
	lines := bufio.NewScanner(output)
	lines.Scan()
	return lines.Text(), func() string {
		_, _ = fmt.Fprintln(input)
		lines.Scan()
		return lines.Text()
	}
}

func TestHowLongAnOpenConnectionSurvives(t *testing.T) {
	if testing.Short() {
		t.Skip("run `make test-long` to wait for Ceph's tickets to expire")
	}
	const ticketLife = 20 * time.Second
	t.Setenv("CEPH_UP_TICKET_SECONDS", fmt.Sprint(ticketLife.Seconds()))
	g, ctx, cluster, place := NewWithT(t), t.Context(), cephtest.Start(t), ceph.Place{Name: "open", Pool: cephtest.BlockPool}
	g.Expect(cluster.Prepare(ctx, place, 0)).To(Succeed())
	g.Expect(cluster.Grant(ctx, "open-user", ceph.CapsFor(place, "", ceph.Role{}))).To(Succeed())
	found, err := cluster.Inspect(ctx, place)
	monitors, failure := cluster.Monitors(ctx)
	g.Expect(errors.Join(err, failure)).To(Succeed())
	tenant := cephtest.As(t, []string{strings.TrimPrefix(monitors[0], "a=")}, "open-user", found.Users["open-user"].Key)
	_, read := connect(t, tenant)
	address, readOther := connect(t, tenant)
	g.Expect([]string{read(), readOther()}).To(HaveEach("data"))

	g.Expect(cluster.Revoke(ctx, "open-user")).To(Succeed())
	g.Expect(tenant.Run("rados -p rbd -N open get object -")).Error().To(MatchError(MatchRegexp("Permission denied|handle_auth_bad_method")), "a new connection")
	g.Expect(cluster.Admin(t).Run("ceph osd blocklist add %s", address)).Error().NotTo(HaveOccurred())
	g.Eventually(readOther, ticketLife/2).Should(Equal("refused"), "one that is blocklisted")
	g.Consistently(read, 4*ticketLife, time.Second).Should(Equal("data"), "an open one outlives its ticket")
	g.Expect(cluster.Admin(t).Run("ceph osd down 0")).Error().NotTo(HaveOccurred())
	g.Eventually(read, time.Minute).Should(Equal("refused"), "but not a reconnection")
	g.Expect(cluster.Admin(t).Run("rados -p rbd -N open get object -")).To(Equal("data"))
	g.Expect(read()).To(Equal("refused"), "though the OSD is back")
}

func TestCeph(t *testing.T) {
	places := map[string]ceph.Place{"block": {Name: "b", Pool: cephtest.BlockPool}, "files": {Name: "f", Pool: cephtest.DataPool, FileSystem: cephtest.FileSystem}}
	for name, place := range places {
		t.Run("the model, with "+name, func(t *testing.T) {
			life(t, cephtest.NewModel().Through(func(_ string, write func() error) error { return write() }), place)
		})
	}
	t.Run("real", func(t *testing.T) {
		cluster := cephtest.Start(t)
		for name, place := range places {
			t.Run(name, func(t *testing.T) { life(t, cluster, place) })
		}

		checks := map[string]func(*testing.T, cephtest.Real){
			"a deleted parent still counts":             deletedParentCounts,
			"overwritten data counts in its snapshot":   overwrittenDataCounts,
			"a huge snapshot is measured at once":       hugeSnapshotIsQuick,
			"an image without an object map counts":     imageWithoutMapCounts,
			"a damaged image is no measurement of zero": damagedImageFails,
			"files that only a snapshot has count":      snapshotFilesCount,
			"a purge erases the driver's journal":       purgeErasesTheJournal,
			"unfencing takes a cap of its own":          unfencingTakesACap,
			"scripts close their connections":           scriptsCloseTheirConnections,
			"file keys take only plain names":           fileKeysTakeOnlyPlainNames,
		}
		for name, check := range checks {
			t.Run(name, func(t *testing.T) { check(t, cluster) })
		}
	})
}
