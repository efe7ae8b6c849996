package provider_test

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/optionalcrds"
)

const expandedSize = 128 << 20

// TestAPVCBecomesAVolume runs on ceph-csi itself if QUARTET_CEPH_CSI names it, or if Docker has its image.
// Otherwise it runs on the stand-in.
func TestAPVCBecomesAVolume(t *testing.T) {
	testenv.Program(t, "csi-provisioner")

	s := newSite(t, "cephfs: {mounter: fuse}")
	s.build("../../simulator/cephcsi")

	snapshots := schema.GroupVersionKind{Group: "snapshot.storage.k8s.io", Version: "v1", Kind: "VolumeSnapshot"}
	s.Expect(s.env.InstallAnyShape(snapshots, "volumesnapshots", apiextensionsv1.NamespaceScoped)).To(Succeed())
	s.Expect(optionalcrds.Install(s.env, platform.SnapshotContent)).To(Succeed())

	s.startPrograms()
	s.registerNode(csi.RBDDriver, csi.CephFSDriver)
	s.reportDriversReady()
	s.join("shop", 0)
	block := s.accessOf("shop-ceph-rbd")
	files := s.accessOf("shop-cephfs")

	t.Run("block", func(t *testing.T) { blockVolumes(s.within(t).startDriver("rbd", "shop-ceph-rbd"), block) })
	t.Run("files", func(t *testing.T) { fileVolumes(s.within(t).startDriver("cephfs", "shop-cephfs"), files) })

	if t.Failed() {
		return
	}

	t.Log("a purge erases what was kept, and the driver's journal")
	s.leave("shop")
	s.Expect(s.purge(block.place)).To(ContainSubstring("0 volumes and all snapshots, 4Mi in all"))
	s.purge(files.place)
	s.Expect(s.ceph.Admin(t).Run("rados -p %s -N %s ls", block.pool, block.place)).To(BeEmpty())
	s.Expect(s.ceph.Admin(t).Run("rados -p %s -N %s ls", localceph.MetadataPool, files.place)).To(BeEmpty())
}

func cloneOf(v volume) string {
	return "spec: {dataSource: {kind: PersistentVolumeClaim, name: " + v.claim.Name + "}}"
}

// blockVolumes reads and writes with the node's key through librbd, since mapping takes a kernel module.
func blockVolumes(d driver, share access) {
	imageOf := func(v volume) string {
		return share.pool + "/" + share.place + "/" + v.Spec.CSI.VolumeAttributes["imageName"]
	}
	contentOf := func(v volume) string {
		sum, err := share.node.Feed("", "bash", "-c", `set -o pipefail; rbd export --no-progress "$0" - | cksum`, imageOf(v))
		d.Expect(err).NotTo(HaveOccurred())

		return sum
	}

	original := d.provision("disk")
	d.Expect(original.Spec.CSI.VolumeAttributes).To(HaveKeyWithValue("mapOptions", "ms_mode=prefer-crc"))
	d.attach(original)()

	empty := contentOf(original)
	d.Expect(share.node.Run("rbd bench --io-type write --io-threads 1 --io-total 4K %s", imageOf(original))).
		Error().NotTo(HaveOccurred())
	written := contentOf(original)
	d.Expect(written).NotTo(Equal(empty))

	d.t.Log("a restore and a clone have the data, and outlive the original")
	taken := d.snapshot("of-disk", original)
	restored := d.provision("restored-disk", taken.source())
	cloned := d.provision("cloned-disk", cloneOf(original))

	d.expand(original, expandedSize)
	d.Expect(share.node.Run("rbd info %s", imageOf(original))).To(ContainSubstring("size 128 MiB"))

	d.release(original)
	d.deleteSnapshot(taken)
	d.Expect([]string{contentOf(restored), contentOf(cloned)}).To(HaveEach(written))

	kept := d.snapshot("kept-of-disk", restored)
	d.release(restored)
	d.release(cloned)
	d.Expect(share.node.Run("rbd ls %s/%s", share.pool, share.place)).To(MatchRegexp(`^csi-snap-\S+$`))
	d.forget(kept.objects[0], kept.objects[1])
}

func fileVolumes(d driver, share access) {
	requireFUSE(d.t)

	nodePlugin := &appsv1.DaemonSet{}
	d.readAtTenant("csi-cephfsplugin", nodePlugin)
	node := d.startPlugin(containerOf(nodePlugin.Spec.Template.Spec, "csi-cephfsplugin"))

	original := d.provision("files")
	d.Expect(d.inVolume(node, original, "echo hello >file && sync file && stat -f -c %T .")).To(HavePrefix("fuse"))

	d.t.Log("a restore, a read-only restore and a clone have the data, and outlive the original")
	taken := d.snapshot("of-files", original)
	restored := d.provision("restored-files", taken.source())
	view := d.provision("view-of-files", taken.source(), "spec: {accessModes: [ReadOnlyMany]}")
	cloned := d.provision("cloned-files", cloneOf(original))
	d.Expect(d.inVolume(node, view, "! touch other 2>/dev/null && cat file")).To(Equal("hello"))

	d.expand(original, expandedSize)
	subvolume := original.Spec.CSI.VolumeAttributes["subvolumeName"]
	d.Expect(share.node.Run("ceph fs subvolume info %s %s --group_name %s", share.fileSystem, subvolume, share.place)).
		To(ContainSubstring(`"bytes_quota": %d`, expandedSize))

	d.release(view)
	d.release(original)
	d.deleteSnapshot(taken)
	d.Expect(d.inVolume(node, restored, "cat file")).To(Equal("hello"))
	d.Expect(d.inVolume(node, cloned, "cat file")).To(Equal("hello"))
	d.release(cloned)

	listed, err := d.ceph.Admin(d.t).
		Run("ceph fs subvolume ls %s --group_name %s --format json", share.fileSystem, share.place)
	d.Expect(listed, err).To(MatchJSON(`[{"name": "` + restored.Spec.CSI.VolumeAttributes["subvolumeName"] + `"}]`))

	kept := d.snapshot("kept-of-files", restored)
	keptView := d.provision("kept-view", kept.source(), "spec: {accessModes: [ReadOnlyMany]}")
	d.forget(restored.PersistentVolume, keptView.PersistentVolume, kept.objects[0], kept.objects[1])
}

// requireFUSE treats a machine that cannot mount like one that lacks a program.
func requireFUSE(t *testing.T) {
	testenv.Program(t, "ceph-fuse")

	if _, err := os.Stat("/dev/fuse"); err == nil && os.Geteuid() == 0 {
		return
	}

	const remedy = "mounting a file volume takes root and /dev/fuse"
	if os.Getenv("QUARTET_REQUIRE_PROGRAMS") != "" {
		t.Fatal(remedy)
	}

	t.Skip(remedy)
}
