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
	// unmapped are the features of the images that ceph-csi makes for snapshots.
	unmapped = "--image-feature layering,deep-flatten"
)

// namespace is an RBD namespace in which a test plays ceph-csi.
type namespace struct {
	*WithT
	t       *testing.T
	cluster localceph.Real
	place   ceph.Location
}

func newNamespace(t *testing.T, cluster localceph.Real, name string) namespace {
	n := namespace{NewWithT(t), t, cluster, ceph.Location{Name: name, Pool: localceph.BlockPool}}
	n.Expect(cluster.Prepare(t.Context(), n.place, 0)).To(Succeed())

	return n
}

// rbd runs commands in which ~ stands for the pool and the namespace.
func (n namespace) rbd(commands ...string) {
	n.t.Helper()

	for _, command := range commands {
		command = strings.ReplaceAll(command, "~", n.place.Pool+"/"+n.place.Name)
		n.Expect(n.cluster.Admin(n.t).Run("rbd %s", command)).Error().NotTo(HaveOccurred())
	}
}

func (n namespace) write(image, size string) {
	n.t.Helper()
	n.rbd("bench --io-type write --io-threads 1 --io-size 1M --io-total " + size + " ~/" + image)
}

// snapshot makes one as ceph-csi does: a clone, through a snapshot that is removed at once.
func (n namespace) snapshot(image, name string) {
	n.t.Helper()

	n.rbd(
		"snap create ~/"+image+"@through",
		"clone --rbd-default-clone-format 2 "+unmapped+" ~/"+image+"@through ~/"+name,
		"snap rm ~/"+image+"@through",
		"snap create ~/"+name+"@"+name,
	)
}

// usage gives up well before the provider would.
func (n namespace) usage() (ceph.Usage, error) {
	ctx, cancel := context.WithTimeout(n.t.Context(), 20*time.Second)
	defer cancel()

	return n.cluster.Measure(ctx, n.place)
}

func deletedParentCounts(t *testing.T, cluster localceph.Real) {
	n := newNamespace(t, cluster, "parent")
	n.rbd("create --size 64M ~/csi-vol-1")
	n.write("csi-vol-1", "40M")
	n.snapshot("csi-vol-1", "csi-snap-1")
	n.Expect(n.usage()).To(Equal(ceph.Usage{Used: 40 * mebibyte, Provisioned: 64 * mebibyte, Volumes: 1}))

	n.rbd("clone --rbd-default-clone-format 2 ~/csi-snap-1@csi-snap-1 ~/csi-vol-2", "trash mv ~/csi-vol-1")
	n.Expect(n.usage()).To(Equal(ceph.Usage{Used: 40 * mebibyte, Provisioned: 64 * mebibyte, Volumes: 1}))

	t.Log("a purge takes the whole chain")
	n.Eventually(cluster.Purge).WithArguments(t.Context(), n.place).WithTimeout(2 * time.Minute).Should(Succeed())
	n.Expect(cluster.Admin(t).Run("rados -p %s -N %s ls", n.place.Pool, n.place.Name)).To(BeEmpty())
}

func overwrittenDataCounts(t *testing.T, cluster localceph.Real) {
	n := newNamespace(t, cluster, "overwritten")
	n.rbd("create --size 64M ~/csi-vol-1")
	n.write("csi-vol-1", "12M")
	n.snapshot("csi-vol-1", "csi-snap-1")
	n.write("csi-vol-1", "8M")

	n.Expect(n.usage()).To(Equal(ceph.Usage{Used: 20 * mebibyte, Provisioned: 64 * mebibyte, Volumes: 1}))
}

func hugeSnapshotIsQuick(t *testing.T, cluster localceph.Real) {
	n := newNamespace(t, cluster, "huge")
	n.rbd("create --size 8T ~/csi-vol-1")
	n.write("csi-vol-1", "4M")
	n.snapshot("csi-vol-1", "csi-snap-1")

	n.Expect(n.usage()).To(Equal(ceph.Usage{Used: 4 * mebibyte, Provisioned: 8 << 40, Volumes: 1}))

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()

	n.Expect(cluster.Inspect(ctx, n.place)).To(HaveField("Complete", true))
}

func imageWithoutMapCounts(t *testing.T, cluster localceph.Real) {
	small := newNamespace(t, cluster, "small")
	small.rbd("create --size 64M " + unmapped + " ~/csi-snap-flattened")
	small.write("csi-snap-flattened", "8M")
	small.Expect(small.usage()).To(Equal(ceph.Usage{Used: 8 * mebibyte}))

	// A large one is estimated, to within two of the 256 stretches between its probes.
	large := newNamespace(t, cluster, "large")
	large.rbd("create --size 1T " + unmapped + " ~/csi-snap-flattened")
	large.write("csi-snap-flattened", "8M")

	large.Expect(large.usage()).To(HaveField("Used", And(
		BeNumerically(">=", 8*mebibyte),
		BeNumerically("<", 2*4096*mebibyte),
	)))
}

func damagedImageFails(t *testing.T, cluster localceph.Real) {
	n := newNamespace(t, cluster, "damaged")
	n.rbd("create --size 64M ~/disk")
	n.write("disk", "4M")

	const rados = "rados -p rbd -N damaged "
	objects, err := cluster.Admin(t).Run(rados + "ls")
	n.Expect(err).NotTo(HaveOccurred())

	for object := range strings.FieldsSeq(objects) {
		if strings.HasPrefix(object, "rbd_header.") {
			n.Expect(cluster.Admin(t).Run(rados+"rm %s", object)).Error().NotTo(HaveOccurred())
		}
	}

	n.Expect(n.usage()).Error().To(MatchError(ContainSubstring("image 'disk' cannot be read")))
	n.Expect(cluster.Inspect(t.Context(), n.place)).To(HaveField("Complete", true))
}

func snapshotFilesCount(t *testing.T, cluster localceph.Real) {
	const (
		volume = "cephfs volume --group_name kept"
		write  = "f = fs.open(b'/file', 'w', 0o644)\nfs.write(f, b'x' * (5 << 20), 0)\nfs.fsync(f, 0)\nfs.close(f)"
	)

	g := NewWithT(t)
	admin := cluster.Admin(t)
	place := ceph.Location{Name: "kept", Pool: localceph.DataPool, FileSystem: localceph.FileSystem}
	g.Expect(cluster.Prepare(t.Context(), place, 0)).To(Succeed())
	g.Expect(admin.Run("ceph fs subvolume create %s --size %d", volume, 64*mebibyte)).Error().NotTo(HaveOccurred())

	dir, err := admin.Run("ceph fs subvolume getpath " + volume)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(admin.Files(dir, write)).Error().NotTo(HaveOccurred())
	g.Expect(admin.Run("ceph fs subvolume snapshot create cephfs volume one --group_name kept")).
		Error().NotTo(HaveOccurred())
	g.Expect(admin.Files(dir, "fs.unlink(b'/file')")).Error().NotTo(HaveOccurred())

	// The subvolume's own records take a few hundred bytes.
	g.Expect(cluster.Measure(t.Context(), place)).To(And(
		HaveField("Used", BeNumerically("~", 5*mebibyte, 1024)),
		HaveField("Provisioned", BeEquivalentTo(64*mebibyte)),
	))
}
