package ceph_test

import (
	"context"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
)

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
	tebibyte = 1 << 40

	// withoutObjectMap gives an image the features of those that ceph-csi makes for snapshots.
	withoutObjectMap = "--image-feature layering,deep-flatten"

	// measureTimeout is well below the provider's own.
	measureTimeout = 20 * time.Second
)

// rbdNamespace is an RBD namespace in which a test acts as ceph-csi.
type rbdNamespace struct {
	t        *testing.T
	cluster  localceph.Cluster
	location ceph.Location
}

func newNamespace(t *testing.T, cluster localceph.Cluster, name string) rbdNamespace {
	namespace := rbdNamespace{t: t, cluster: cluster, location: blockLocation(name)}
	NewWithT(t).Expect(cluster.Prepare(t.Context(), namespace.location, 0)).To(Succeed())

	return namespace
}

// rbd runs an rbd command, in which ~ stands for POOL/NAMESPACE.
func (n rbdNamespace) rbd(command string) {
	n.t.Helper()

	command = strings.ReplaceAll(command, "~", n.location.Pool+"/"+n.location.Name)
	NewWithT(n.t).Expect(n.cluster.Admin(n.t).Run("rbd %s", command)).Error().NotTo(HaveOccurred())
}

func (n rbdNamespace) write(image, size string) {
	n.t.Helper()

	n.rbd("bench --io-type write --io-threads 1 --io-size 1M --io-total " + size + " ~/" + image)
}

// snapshot makes a snapshot as ceph-csi does: as a clone, from a temporary snapshot of the image.
func (n rbdNamespace) snapshot(image, name string) {
	n.t.Helper()

	temporary := "~/" + image + "@through"

	n.rbd("snap create " + temporary)
	n.rbd("clone --rbd-default-clone-format 2 " + withoutObjectMap + " " + temporary + " ~/" + name)
	n.rbd("snap rm " + temporary)
	n.rbd("snap create ~/" + name + "@" + name)
}

func (n rbdNamespace) usage() (ceph.Usage, error) {
	ctx, cancel := context.WithTimeout(n.t.Context(), measureTimeout)
	defer cancel()

	return n.cluster.Measure(ctx, n.location)
}

func deletedParentCounts(t *testing.T, cluster localceph.Cluster) {
	g := NewWithT(t)
	want := ceph.Usage{Used: 40 * mebibyte, Provisioned: 64 * mebibyte, Volumes: 1}

	namespace := newNamespace(t, cluster, "parent")
	namespace.rbd("create --size 64M ~/csi-vol-1")
	namespace.write("csi-vol-1", "40M")
	namespace.snapshot("csi-vol-1", "csi-snap-1")
	g.Expect(namespace.usage()).To(Equal(want))

	namespace.rbd("clone --rbd-default-clone-format 2 ~/csi-snap-1@csi-snap-1 ~/csi-vol-2")
	namespace.rbd("trash mv ~/csi-vol-1")
	g.Expect(namespace.usage()).To(Equal(want))

	t.Log("a purge erases the whole chain of clones")
	location := namespace.location
	g.Eventually(cluster.Purge).WithArguments(t.Context(), location).WithTimeout(2 * time.Minute).Should(Succeed())
	g.Expect(cluster.Admin(t).Run("rados -p %s -N %s ls", location.Pool, location.Name)).To(BeEmpty())
}

func overwrittenDataCounts(t *testing.T, cluster localceph.Cluster) {
	namespace := newNamespace(t, cluster, "overwritten")
	namespace.rbd("create --size 64M ~/csi-vol-1")
	namespace.write("csi-vol-1", "12M")
	namespace.snapshot("csi-vol-1", "csi-snap-1")
	namespace.write("csi-vol-1", "8M")

	want := ceph.Usage{Used: 20 * mebibyte, Provisioned: 64 * mebibyte, Volumes: 1}
	NewWithT(t).Expect(namespace.usage()).To(Equal(want))
}

func hugeSnapshotIsMeasuredQuickly(t *testing.T, cluster localceph.Cluster) {
	g := NewWithT(t)

	namespace := newNamespace(t, cluster, "huge")
	namespace.rbd("create --size 8T ~/csi-vol-1")
	namespace.write("csi-vol-1", "4M")
	namespace.snapshot("csi-vol-1", "csi-snap-1")

	g.Expect(namespace.usage()).To(Equal(ceph.Usage{Used: 4 * mebibyte, Provisioned: 8 * tebibyte, Volumes: 1}))

	ctx, cancel := context.WithTimeout(t.Context(), measureTimeout)
	defer cancel()

	g.Expect(cluster.Inspect(ctx, namespace.location)).To(HaveField("Complete", true))
}

func imageWithoutMapCounts(t *testing.T, cluster localceph.Cluster) {
	g := NewWithT(t)

	small := newNamespace(t, cluster, "small")
	small.rbd("create --size 64M " + withoutObjectMap + " ~/csi-snap-flattened")
	small.write("csi-snap-flattened", "8M")

	g.Expect(small.usage()).To(Equal(ceph.Usage{Used: 8 * mebibyte}))

	// A large image is estimated from 256 probes, to within twice the distance between them.
	const probeDistance = 4 * gibibyte

	large := newNamespace(t, cluster, "large")
	large.rbd("create --size 1T " + withoutObjectMap + " ~/csi-snap-flattened")
	large.write("csi-snap-flattened", "8M")

	g.Expect(large.usage()).To(HaveField("Used", And(
		BeNumerically(">=", 8*mebibyte),
		BeNumerically("<", 2*probeDistance),
	)))
}

func damagedImageFailsTheMeasurement(t *testing.T, cluster localceph.Cluster) {
	g := NewWithT(t)
	admin := cluster.Admin(t)

	namespace := newNamespace(t, cluster, "damaged")
	namespace.rbd("create --size 64M ~/disk")
	namespace.write("disk", "4M")

	objects, err := admin.Run("rados -p rbd -N damaged ls")
	g.Expect(err).NotTo(HaveOccurred())

	for object := range strings.FieldsSeq(objects) {
		if strings.HasPrefix(object, "rbd_header.") {
			g.Expect(admin.Run("rados -p rbd -N damaged rm %s", object)).Error().NotTo(HaveOccurred())
		}
	}

	g.Expect(namespace.usage()).Error().To(MatchError(ContainSubstring("image 'disk' cannot be read")))
	g.Expect(cluster.Inspect(t.Context(), namespace.location)).To(HaveField("Complete", true))
}

func snapshotFilesCount(t *testing.T, cluster localceph.Cluster) {
	const (
		subvolume = "cephfs volume --group_name kept"

		writeFiveMebibytes = `f = fs.open(b'/file', 'w', 0o644)
fs.write(f, b'x' * (5 << 20), 0)
fs.fsync(f, 0)
fs.close(f)`
	)

	g := NewWithT(t)
	admin := cluster.Admin(t)
	location := fileLocation("kept")

	g.Expect(cluster.Prepare(t.Context(), location, 0)).To(Succeed())
	g.Expect(admin.Run("ceph fs subvolume create %s --size %d", subvolume, 64*mebibyte)).Error().NotTo(HaveOccurred())

	directory, err := admin.Run("ceph fs subvolume getpath %s", subvolume)
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(admin.RunInMount(directory, writeFiveMebibytes)).Error().NotTo(HaveOccurred())
	g.Expect(admin.Run("ceph fs subvolume snapshot create cephfs volume one --group_name kept")).
		Error().NotTo(HaveOccurred())
	g.Expect(admin.RunInMount(directory, "fs.unlink(b'/file')")).Error().NotTo(HaveOccurred())

	// The subvolume's own records take a few hundred bytes.
	g.Expect(cluster.Measure(t.Context(), location)).To(And(
		HaveField("Used", BeNumerically("~", 5*mebibyte, 1024)),
		HaveField("Provisioned", BeEquivalentTo(64*mebibyte)),
	))
}
