package provider_test

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/quartet-operators/quartet/shared/pods"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/optionalcrds"
)

const (
	expandedSize = 128 << 20

	readOnly = "spec: {accessModes: [ReadOnlyMany]}"
)

// TestAPVCBecomesAVolume runs on ceph-csi itself if QUARTET_CEPH_CSI names it, or if Docker has its image. Otherwise
// it runs on the simulator in test/simulator/cephcsi.
func TestAPVCBecomesAVolume(t *testing.T) {
	// This skips the test, before anything slow, if the program is missing.
	testenv.Program(t, "csi-provisioner")

	s := newSite(t, "cephfs: {mounter: fuse}")
	s.build("../../simulator/cephcsi")

	snapshots := schema.GroupVersionKind{Group: "snapshot.storage.k8s.io", Version: "v1", Kind: "VolumeSnapshot"}
	s.Expect(s.env.InstallAnyShape(snapshots, "volumesnapshots", apiextensionsv1.NamespaceScoped)).To(Succeed())
	s.Expect(optionalcrds.Install(s.env, platform.SnapshotContent)).To(Succeed())

	s.startPrograms()
	s.registerNode("openshift-storage.rbd.csi.ceph.com", "openshift-storage.cephfs.csi.ceph.com")
	s.reportDriversReady()
	s.onboard("shop", 0)

	block := s.accessThrough("shop-ceph-rbd")
	files := s.accessThrough("shop-cephfs")

	t.Run("block", func(t *testing.T) {
		checkBlockVolumes(s.forSubtest(t).startDriver("rbd", "shop-ceph-rbd"), block)
	})
	t.Run("files", func(t *testing.T) {
		checkFileVolumes(s.forSubtest(t).startDriver("cephfs", "shop-cephfs"), files)
	})

	if t.Failed() {
		return
	}

	t.Log("a purge erases what the subtests have left, and the driver's journal")
	s.deleteClient("shop")
	s.Expect(s.purge(block.name)).To(ContainSubstring("0 volumes and all snapshots, 4Mi in all"))
	s.purge(files.name)

	s.Expect(s.cephAdmin().Run("rados -p %s -N %s ls", block.pool, block.name)).To(BeEmpty())
	s.Expect(s.cephAdmin().Run("rados -p %s -N %s ls", localceph.MetadataPool, files.name)).To(BeEmpty())
}

// checkBlockVolumes reads and writes through librbd with the node's key, because mapping an image needs a kernel
// module. It leaves one snapshot in Ceph.
func checkBlockVolumes(d driver, access shareAccess) {
	imageOf := func(target volume) string {
		return access.image(target.attribute("imageName"))
	}

	checksumOf := func(target volume) string {
		const script = `set -o pipefail; rbd export --no-progress "$0" - | cksum`

		checksum, err := access.node.RunWithInput("", "bash", "-c", script, imageOf(target))
		d.Expect(err).NotTo(HaveOccurred())

		return checksum
	}

	original := d.provision("disk")
	d.Expect(original.Spec.CSI.VolumeAttributes).To(HaveKeyWithValue("mapOptions", "ms_mode=prefer-crc"))

	detach := d.attach(original)
	detach()

	whenEmpty := checksumOf(original)
	d.mustSucceed(access.node.Run("rbd bench --io-type write --io-threads 1 --io-total 4K %s", imageOf(original)))

	written := checksumOf(original)
	d.Expect(written).NotTo(Equal(whenEmpty))

	d.t.Log("a restore and a clone have the data, and outlive the original")
	taken := d.takeSnapshot("of-disk", original)
	restored := d.provision("restored-disk", taken.asDataSource())
	cloned := d.provision("cloned-disk", original.asDataSource())

	d.expand(original, expandedSize)
	d.Expect(access.node.Run("rbd info %s", imageOf(original))).To(ContainSubstring("size 128 MiB"))

	d.deleteVolume(original)
	d.deleteSnapshot(taken)
	d.Expect(checksumOf(restored)).To(Equal(written))
	d.Expect(checksumOf(cloned)).To(Equal(written))

	d.t.Log("a snapshot outlives its volume")
	kept := d.takeSnapshot("kept-of-disk", restored)
	d.deleteVolume(restored)
	d.deleteVolume(cloned)
	d.Expect(access.node.Run("rbd ls %s/%s", access.pool, access.name)).To(MatchRegexp(`^csi-snap-\S+$`))

	d.deleteOnlyInKubernetes(kept.object, kept.content)
}

// checkFileVolumes leaves a subvolume, a snapshot and a read-only restore in Ceph.
func checkFileVolumes(d driver, access shareAccess) {
	requireFUSE(d.t)

	nodePlugin := &appsv1.DaemonSet{}
	d.readAtClient("csi-cephfsplugin", nodePlugin)
	node := d.startPlugin(*pods.Container(&nodePlugin.Spec.Template.Spec, "csi-cephfsplugin"))

	original := d.provision("files")
	d.Expect(d.runInVolume(node, original, "echo hello >file && sync file && stat -f -c %T .")).To(HavePrefix("fuse"))

	d.t.Log("a restore, a read-only restore and a clone have the data, and outlive the original")
	taken := d.takeSnapshot("of-files", original)
	restored := d.provision("restored-files", taken.asDataSource())
	view := d.provision("view-of-files", taken.asDataSource(), readOnly)
	cloned := d.provision("cloned-files", original.asDataSource())
	d.Expect(d.runInVolume(node, view, "! touch other 2>/dev/null && cat file")).To(Equal("hello"))

	d.expand(original, expandedSize)
	d.Expect(access.node.Run("ceph fs subvolume info %s", access.subvolume(original.attribute("subvolumeName")))).
		To(ContainSubstring(`"bytes_quota": %d`, expandedSize))

	d.deleteVolume(view)
	d.deleteVolume(original)
	d.deleteSnapshot(taken)
	d.Expect(d.runInVolume(node, restored, "cat file")).To(Equal("hello"))
	d.Expect(d.runInVolume(node, cloned, "cat file")).To(Equal("hello"))

	d.deleteVolume(cloned)
	d.Expect(d.cephAdmin().Run(
		"ceph fs subvolume ls %s --group_name %s --format json", access.fileSystem, access.name)).
		To(MatchJSON(`[{"name": "` + restored.attribute("subvolumeName") + `"}]`))

	kept := d.takeSnapshot("kept-of-files", restored)
	keptView := d.provision("kept-view", kept.asDataSource(), readOnly)
	d.deleteOnlyInKubernetes(restored.PersistentVolume, keptView.PersistentVolume, kept.object, kept.content)
}

// requireFUSE skips or fails the test on a machine that cannot mount, in the same way as for a missing program.
func requireFUSE(t *testing.T) {
	testenv.Program(t, "ceph-fuse")

	_, err := os.Stat("/dev/fuse")
	if err == nil && os.Geteuid() == 0 {
		return
	}

	const remedy = "mounting a file volume takes root and /dev/fuse"

	if os.Getenv("QUARTET_REQUIRE_PROGRAMS") != "" {
		t.Fatal(remedy)
	}

	t.Skip(remedy)
}
